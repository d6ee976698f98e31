#pragma once

#include <complex>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <variant>

namespace vclcheck {

using Scalar = std::complex<double>;
/// A scalar with no imaginary part is a double.
using Value = std::variant<bool, std::int64_t, double, std::string, Scalar>;

/// The named settings of one case or generator, already checked against their declarations.
struct Parameters {
  std::map<std::string, Value> values;

  [[nodiscard]] bool has(const std::string& name) const { return values.count(name) != 0; }
  [[nodiscard]] bool flag(const std::string& name) const { return get<bool>(name); }
  [[nodiscard]] double real(const std::string& name) const { return get<double>(name); }
  [[nodiscard]] std::int64_t integer(const std::string& name) const {
    return get<std::int64_t>(name);
  }
  [[nodiscard]] std::size_t count(const std::string& name) const {
    return static_cast<std::size_t>(integer(name));
  }
  [[nodiscard]] const std::string& text(const std::string& name) const {
    return get<std::string>(name);
  }
  [[nodiscard]] Scalar scalar(const std::string& name) const {
    const auto found = values.find(name);
    const bool is_real = found == values.end() || std::holds_alternative<double>(found->second);
    return is_real ? real(name) : get<Scalar>(name);
  }

  template <typename T>
  [[nodiscard]] const T& get(const std::string& name) const {
    const auto found = values.find(name);
    if (found == values.end()) throw std::logic_error("no parameter '" + name + "'");
    return std::get<T>(found->second);
  }
};

}  // namespace vclcheck
