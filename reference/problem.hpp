#pragma once

#include <deque>
#include <optional>
#include <string>

#include "protocol/ops/sparse.hpp"
#include "reference/cases/operation.hpp"
#include "reference/judge/check.hpp"
#include "reference/layout.hpp"

namespace vclcheck {

/// The kind of value that an output holds before the operation.
enum class Poison { NotANumber, Finite };

/// One buffer of a request, before it is packed for a target.
struct Parcel {
  std::string role;
  ScalarType type;
  Extent extent;
  /// Row by row, whatever their own extent. Without them it is full of `poison`.
  std::shared_ptr<const Array> values;
  Wish wish;
  bool writable = false;
  Poison poison = Poison::NotANumber;
};

// What some references find out on their way.
inline constexpr const char* kHostIterations = "host_iterations";
inline constexpr const char* kIterationsPerRow = "iterations_per_row";
inline constexpr const char* kFirstProduct = "first_product";
inline constexpr const char* kLargestEigenvalue = "largest_eigenvalue";
inline constexpr const char* kLeastGap = "least_gap";
inline constexpr const char* kLeastDivisor = "least_divisor";
inline constexpr const char* kLastStepGain = "last_step_gain";
inline constexpr const char* kLastStepShare = "last_step_share";
inline constexpr const char* kLeastStepShare = "least_step_share";

/// What goes to a device, and what its answer is held against.
struct Problem {
  Call call;
  std::vector<Parcel> parcels;
  std::deque<Check> checks;
  std::optional<Habits> habits;  ///< Those that it was made for, if they mattered.
  std::optional<WideMatrix> expect;
  std::optional<Tolerance> tolerance;
  std::string note;  ///< Shown with the result, whatever it is.
  /// Why the inputs are not what the case meant, so that a pass says nothing.
  std::string vacuous;
  std::map<std::string, double> facts;  ///< By the names above.
  std::uint64_t input_hash = 0;
  bool has_non_finite_inputs = false;
  bool has_f32_denormals = false;
  bool has_f16_denormals = false;
  std::vector<std::uint64_t> converted_bytes;  ///< Buffers that the device makes of the operands.
  // The work, for benchmarks. Operations that are bound by memory count no flops.
  double flops = 0;
  double bytes_moved = 0;

  [[nodiscard]] bool serves(const Habits& other) const { return !habits || *habits == other; }
};

/// What an operation's `prepare` builds its problem with.
class Setup {
 public:
  Setup(const Case& checked_case, Inputs inputs, const Habits& habits);

  [[nodiscard]] const Case& checked_case() const { return case_; }
  [[nodiscard]] ScalarType type() const { return case_.type; }
  [[nodiscard]] const Parameters& parameters() const { return problem_.call.parameters; }
  [[nodiscard]] bool has(const std::string& name) const { return case_.has(name); }
  [[nodiscard]] bool has_expect() const { return case_.expect.has_value(); }
  [[nodiscard]] const Inputs& inputs() const { return *inputs_; }
  [[nodiscard]] const Operand& operand(const std::string& name) const { return inputs_->at(name); }
  [[nodiscard]] const Array& input(const std::string& name) const { return operand(name).values; }
  /// For a check that outlives this object.
  [[nodiscard]] std::shared_ptr<const Operand> shared(const std::string& name) const {
    return {inputs_, &operand(name)};
  }
  [[nodiscard]] std::shared_ptr<const Array> shared_input(const std::string& name) const {
    return {inputs_, &input(name)};
  }
  /// Whether all operands and scalars are whole numbers.
  [[nodiscard]] bool whole_inputs() const;
  /// Asking ties the problem to libraries with the same habits.
  const Habits& habits() { return problem_.habits.emplace(habits_); }

  Problem& problem() { return problem_; }
  /// Gives the worker other parameters than the case has.
  template <typename Contract>
  void amend(Contract call) {
    call.fields([&](const std::string& name, const auto& field) {
      problem_.call.parameters.values[name] = contract::value_of(field);
    });
  }
  /// Counts `factor` p q r operations in the case's type.
  void count_flops(double factor, std::size_t p, std::size_t q, std::size_t r) {
    problem_.flops += (is_complex(type()) ? 4 : 1) * factor * static_cast<double>(p) *
                      static_cast<double>(q) * static_cast<double>(r);
  }

  /// Sends an operand that must come back unchanged, in the case's layout and view.
  const Array& send(const std::string& role);
  void send(const std::string& role, Array values);
  const Operand& send_sparse(const std::string& name, const contract::SparseRole& role);
  /// Sends a vector that is no view, whatever the case says.
  void send_plain(const std::string& role, Array values);
  void send_plain(const std::string& role, std::shared_ptr<const Array> values);

  /// Sends a buffer that the operation overwrites.
  void writable(const std::string& role, Array initial);
  void writable_packed(const std::string& role, std::shared_ptr<const Array> initial, Extent extent,
                       bool row_major);
  void output(const std::string& role, Extent extent, Poison poison = Poison::NotANumber,
              std::optional<ScalarType> other_type = std::nullopt);
  void plain_output(const std::string& role, std::size_t size, ScalarType type);

  void check(Check check) { problem_.checks.push_back(std::move(check)); }
  /// The output `result`, with its check.
  void result(Extent extent, Check expected, Poison poison = Poison::NotANumber);
  void scalar_result(Check expected, ScalarType type);
  /// A buffer that is changed in place, with its check.
  void update(const std::string& role, Array initial, Check expected);

 private:
  [[nodiscard]] Wish wish_for(const std::string& role) const;
  Parcel& add(const std::string& role, std::shared_ptr<const Array> values, const Wish& wish);
  Parcel& add(Parcel parcel);

  const Case& case_;
  const Habits& habits_;
  std::shared_ptr<const Inputs> inputs_;
  Problem problem_;
};

Array poisoned(ScalarType type, Extent extent, Poison poison);

enum class Denormals { Kept, Flushed };

/// With `Flushed`, the problem as a device sees it that reads denormal f32 and f16 inputs as zero.
Problem prepare(const Case& checked_case, std::uint64_t seed, const Habits& habits = {},
                Denormals denormals = Denormals::Kept);

}  // namespace vclcheck
