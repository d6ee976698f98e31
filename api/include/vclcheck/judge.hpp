#pragma once

#include <string>
#include <variant>

#include "vclcheck/view.hpp"

namespace vclcheck {

/// An operand, a scalar or a setting of an operation, as in {"a", a}, {"alpha", 2.0} or
/// {"trans_a", true}.
struct Input {
  using Content =
      std::variant<bool, std::int64_t, double, std::string, std::complex<double>, ArrayView>;

  template <typename T>
  Input(std::string its_name, const T& given) : name(std::move(its_name)) {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Content>) {
      content = given;
    } else if constexpr (std::is_integral_v<T>) {
      content = static_cast<std::int64_t>(given);
    } else if constexpr (std::is_floating_point_v<T>) {
      content = static_cast<double>(given);
    } else if constexpr (std::is_same_v<T, std::complex<float>> ||
                         std::is_same_v<T, std::complex<double>>) {
      content = std::complex<double>(given);
    } else if constexpr (std::is_convertible_v<T, std::string>) {
      content = std::string(given);
    } else {
      content = view(given);
    }
  }

  std::string name;
  Content content;
};

struct Judgement {
  /// `Inconclusive`: for these inputs, no bound guarantees even one digit.
  enum class Status : std::uint8_t { Pass, Fail, Inconclusive };

  Status status = Status::Fail;
  std::string reason{};  ///< For a failure: the worst element, how far off it is, and any pattern.
  std::string type{};    ///< The type in which it was judged, such as "f32".
  double ratio = 0;      ///< The error, in the bound's unit.
  double limit = 0;      ///< The largest ratio that passes.
  double rel_error = 0;
  double digits = 0;  ///< The decimal digits that a pass guarantees.

  explicit operator bool() const { return status == Status::Pass; }
};

/// `operation` is a name that `vclcheck ops` lists, a formula, or the path of a *.op.toml file.
/// Throws std::invalid_argument if the names, shapes or types do not suit it. Any thread may call
/// it.
[[gnu::visibility("default")]] Judgement judge(const std::string& operation,
                                               const ArrayView& result,
                                               const std::vector<Input>& inputs);

}  // namespace vclcheck
