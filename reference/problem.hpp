#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "reference/case.hpp"
#include "reference/check.hpp"
#include "reference/operation.hpp"

namespace vclcheck {

/// What goes to a device, and what its answer is held against. It serves every device.
struct Problem {
  Request request;
  std::set<std::string> writable;  ///< The buffers whose views the operation may change.
  std::deque<Check> checks;
  std::optional<WideMatrix> expect;
  std::optional<Tolerance> tolerance;
  std::string note;  ///< Shown with the result, whatever it is.
  std::string
      vacuous;  ///< Why the inputs are not what the case meant, so that a pass says nothing.
  std::uint64_t input_hash = 0;
  bool has_non_finite_inputs = false;
  bool has_f32_denormals = false;
  std::vector<std::uint64_t> converted_bytes;  ///< Buffers that the device makes of the operands.
  // The work, for benchmarks. Operations that are bound by memory count no flops.
  double flops = 0;
  double bytes_moved = 0;
};

/// The kind of value that an output holds before the operation.
enum class Poison { NotANumber, Finite };

/// What an operation's `prepare` builds its problem with.
class Setup {
 public:
  Setup(const Case& checked_case, Inputs inputs);

  [[nodiscard]] ScalarType type() const { return case_.type; }
  [[nodiscard]] const Parameters& parameters() const { return case_.parameters; }
  [[nodiscard]] Wide scalar(const std::string& name) const { return parameters().real(name); }
  [[nodiscard]] bool has(const std::string& name) const { return case_.has(name); }
  [[nodiscard]] const Operand& operand(const std::string& name) const { return inputs_->at(name); }
  [[nodiscard]] const Array& input(const std::string& name) const { return operand(name).values; }
  /// For a check that outlives this object.
  [[nodiscard]] std::shared_ptr<const Operand> shared(const std::string& name) const {
    return {inputs_, &operand(name)};
  }
  /// "a" if the case has it, and else "x"; then "b" or "y".
  [[nodiscard]] const char* first_name() const { return has("a") ? "a" : "x"; }
  [[nodiscard]] const char* second_name() const { return has("a") ? "b" : "y"; }
  /// Whether all operands and scalars are whole numbers.
  [[nodiscard]] bool whole_inputs() const;

  Problem& problem() { return problem_; }
  /// Counts `factor` p q r floating-point operations.
  void count_flops(double factor, std::size_t p, std::size_t q, std::size_t r) {
    problem_.flops +=
        factor * static_cast<double>(p) * static_cast<double>(q) * static_cast<double>(r);
  }

  /// Sends an operand that must come back unchanged, in the case's layout and view.
  const Array& send(const std::string& name);
  void send(const std::string& name, const Array& values);
  const Operand& send_sparse(const std::string& name);
  /// Sends a vector that is no view, whatever the case says.
  void send_plain(const std::string& name, const Array& values);

  /// Sends a buffer that the operation overwrites.
  void writable(const std::string& name, const Array& initial);
  void writable(const std::string& name, const Array& initial, const Placement& placement);
  void output(const std::string& name, Extent extent, Poison poison = Poison::NotANumber);
  void plain_output(const std::string& name, std::size_t size, ScalarType type);

  void check(Check check) { problem_.checks.push_back(std::move(check)); }
  /// An output called "result", with its check.
  void result(Extent extent, Check expected, Poison poison = Poison::NotANumber);
  void scalar_result(Check expected, ScalarType type);
  /// A buffer that is changed in place, with its check.
  void update(const std::string& name, const Array& initial, Check expected);

 private:
  [[nodiscard]] Placement placement_for(const std::string& name, Extent extent) const;
  void add_buffer(const std::string& name, const Array& values, const Placement& placement);

  const Case& case_;
  std::shared_ptr<const Inputs> inputs_;
  Problem problem_;
};

Array poisoned(ScalarType type, Extent extent, Poison poison);

enum class Denormals { Kept, Flushed };

/// With `Flushed`, the problem as a device sees it that reads denormal f32 inputs as zero.
Problem prepare(const Case& checked_case, std::uint64_t seed,
                Denormals denormals = Denormals::Kept);

}  // namespace vclcheck
