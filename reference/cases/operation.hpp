#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reference/cases/case.hpp"
#include "reference/cases/placing.hpp"

namespace vclcheck {

class Setup;
namespace formula {
struct Checked;
}

/// A size is the name of the parameter that holds it, or a number in digits. No name stands for 1.
std::size_t size_named(const std::string& name, const Parameters& sizes);

struct Shape {
  std::string rows;
  std::string cols;
  bool is_matrix = false;
  std::vector<std::string> leading{};  ///< The axes of a stack of such matrices.

  static Shape scalar() { return {"", "", false}; }
  static Shape vector(std::string size) { return {std::move(size), "", false}; }
  static Shape matrix(std::string rows, std::string cols, bool transposed = false) {
    if (transposed) rows.swap(cols);
    return {std::move(rows), std::move(cols), true};
  }
  /// The matrices of a stack lie one below the other.
  [[nodiscard]] Extent extent(const Parameters& sizes) const;
  [[nodiscard]] Extent extent_of_one(const Parameters& sizes) const;
  [[nodiscard]] Leading leading_sizes(const Parameters& sizes) const;
  /// All of its sizes, the columns last.
  [[nodiscard]] std::vector<std::string> dims() const;
};

/// What an operation asks of an operand's values.
enum class Needs { Nothing, Finite, Symmetric };

struct Slot {
  std::string name;
  Shape shape;
  Needs needs = Needs::Nothing;
  bool sparse = false;
  std::optional<ScalarType> type{};  ///< If it is not the case's.
  bool takes_list_as_row = false;    ///< Where a matrix is given as a list of values.
};

struct Signature {
  std::vector<Slot> operands;
  std::optional<Shape> result;              ///< What `expect` is compared with, if anything.
  std::optional<ScalarType> result_type{};  ///< If it is not the case's.
  bool in_place = false;                    ///< The result takes an operand's place.
};

/// The signature of an operation on `a` (m x n) if the case has it, and else on `x` (n).
Signature on_vector_or_matrix(const Case& c, Needs needs = Needs::Nothing);
/// Likewise on `a` and `b`, or on `x` and `y`.
Signature on_two_vectors_or_matrices(const Case& c);
Signature on_two_vectors();
/// A square `a`, with the right-hand sides `b` (n x k) if the case has them, and else `y`.
Signature linear_system_signature(const Case& c);

inline std::vector<ScalarType> real_types() {
  return {ScalarType::F32, ScalarType::F64};
}
inline std::vector<ScalarType> number_types() {
  return {ScalarType::F32, ScalarType::F64, ScalarType::I32, ScalarType::I64, ScalarType::U32};
}

inline std::vector<ScalarType> with_complex(std::vector<ScalarType> types = real_types()) {
  types.insert(types.end(), {ScalarType::C32, ScalarType::C64});
  return types;
}

Parameter scalars_parameter();
Parameter batch_parameter();
Parameter transpose_parameter(const std::string& operand);
Parameter conjugate_parameter(const std::string& operand);
/// The case calls the operand `operand`, and the contract its buffer `role`.
Parameter layout_override(const std::string& operand, contract::Role role);

/// Sends a contract's buffers, and adds the checks. The first check is the one `expect` belongs to.
struct Preparation {
  std::string contract;
  Parameters defaults;  ///< Of all the contract's fields.
  std::function<void(Setup&, const Parameters&)> run;
};

/// An operation's preparation, or two of which the case picks one.
class Preparations {
 public:
  Preparations() = default;
  template <typename Contract>
  Preparations(void (*prepare)(Setup&, const Contract&)) {  // NOLINT(google-explicit-constructor)
    usual_.contract = Contract::kName;
    Contract().fields([&](const std::string& name, const auto& field) {
      usual_.defaults.values[name] = contract::value_of(field);
    });
    usual_.run = [prepare](Setup& setup, const Parameters& parameters) {
      prepare(setup, contract::read<Contract>(parameters));
    };
  }
  Preparations(const Preparations& usual, bool (*is_special)(const Case&),
               const Preparations& special)
      : usual_(usual.usual_), special_(special.usual_), is_special_(is_special) {}

  [[nodiscard]] const Preparation& for_case(const Case& c) const {
    return is_special_ != nullptr && is_special_(c) ? special_ : usual_;
  }

  [[nodiscard]] bool may_call(const std::string& contract) const {
    return usual_.contract == contract || special_.contract == contract;
  }

 private:
  Preparation usual_;
  Preparation special_;
  bool (*is_special_)(const Case&) = nullptr;
};

/// What a case asks of a library. `hunt` keeps its draws small by it.
struct Effort {
  double work = 0;            ///< About the number of multiplications.
  bool is_piecemeal = false;  ///< Each element takes a transfer or a launch.
};

/// The product of the sizes, and piecemeal with the flag `one_by_one`.
Effort usual_effort(const Case& c);

struct Operation {
  std::string name;
  std::string summary;  ///< Names the operands and the result.
  std::string bound;    ///< For people: how the result is judged.
  std::vector<ScalarType> types;
  std::vector<Parameter> parameters;
  std::function<Signature(const Case&)> signature;
  Preparations prepare;
  /// Optional: refuses what the declarations cannot, and derives further sizes.
  std::function<void(Case&)> refine{};
  /// The buffers that it writes beside `result` and its operands.
  std::vector<std::string> further_outputs{};
  /// The names among which `signature` picks. The default is the usual letters.
  std::vector<std::string> operands{"a", "b", "c", "x", "y"};
  /// What the sizes are that a case leaves out.
  std::map<std::string, std::string> size_defaults{{"m", "n"}, {"k", "n"}};
  std::shared_ptr<const formula::Checked> formula{};  ///< If one defines it.
  Effort (*effort)(const Case&) = usual_effort;

  [[nodiscard]] Operation with_effort(Effort (*estimate)(const Case&)) &&;
  [[nodiscard]] bool has_operand(const std::string& key) const;
};

/// A static object of this type enters an operation into the harness.
struct Registration {
  explicit Registration(Operation (*describe)(),
                        std::initializer_list<contract::Role> further_outputs = {}) noexcept;
};

/// Likewise for one that was read from a file. No other thread may be running.
void enter_operation(Operation operation);

const std::map<std::string, Operation>& operations();
/// False also for an unknown operation.
bool is_operand_of(const std::string& op, const std::string& key);

/// Whether it has a parameter of its own with that name.
bool declares(const Operation& operation, const std::string& name);

// These throw CaseError.
const Operation& operation_named(const std::string& name);
ScalarType type_named(const std::string& name);
void require_type(const Operation& operation, ScalarType type);

/// One for each set of operands that the case could have with its parameters.
std::vector<Signature> signatures_of(const Case& written);

/// For `refine`: sets a parameter that follows from the others.
void derive(Case& c, const std::string& name, Value value);
/// For `refine`: refuses sizes outside [lowest, highest].
void require_size(const Case& c, const std::string& name, std::size_t lowest, std::size_t highest);
/// Likewise refuses an imaginary part.
void require_real(const Case& c, const std::string& scalar);

}  // namespace vclcheck
