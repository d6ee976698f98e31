#include "harness/judging/saved_digits.hpp"

namespace vclcheck {
namespace {

/// The shortest text that identifies a number may have so many digits, and be rounded anyhow.
bool has_more_digits_than(const Digits& digits, ScalarType type) {
  return digits.significant > std::ceil(1 + traits_of(type).digits * std::log10(2.0));
}

bool holds_only_numbers_of(const Operand& saved, ScalarType type) {
  Array one(type, Extent::vector(1));
  for (std::size_t i = 0; i < saved.values.components(); ++i) {
    const auto value = static_cast<double>(saved.values[i]);
    one.set(0, value);
    const double room = saved.digits ? rounding_in_text(value, *saved.digits) : 0;
    if (abs(one[0] - value) > room) return false;
  }
  return true;
}

}  // namespace

double rounding_in_text(double value, const Digits& digits) {
  if (!std::isfinite(value)) return 0;
  const double first_place = std::floor(std::log10(std::abs(value)));
  const double last_place =
      std::max<double>(digits.last_place, first_place + 1 - digits.significant);
  const double half_unit = std::pow(10, last_place) / 2;
  // Reading the text rounds once more, unless it identifies a double.
  const double reading = static_cast<double>(ulp_at(value, format_of(ScalarType::F64))) / 2;
  return half_unit < reading ? 0 : half_unit + reading;
}

bool may_be_of(const Operand& saved, ScalarType type) {
  return (saved.digits && !has_more_digits_than(*saved.digits, type)) ||
         holds_only_numbers_of(saved, type);
}

bool shows_type(const Operand& saved, ScalarType type) {
  return saved.digits && has_more_digits_than(*saved.digits, type) &&
         holds_only_numbers_of(saved, type);
}

}  // namespace vclcheck
