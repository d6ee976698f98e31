#include "reference/judge/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace vclcheck {

double Ulps::limit_in(const Arithmetic& arithmetic) const {
  const double limit = arithmetic.embedded ? embedded_profile : full_profile;
  return arithmetic.truncates && limit == kCorrectlyRounded ? limit + 0.5 : limit;
}

void Check::waive(std::vector<bool> components, const std::string& why) {
  const auto count =
      static_cast<std::size_t>(std::count(components.begin(), components.end(), true));
  if (count == 0) return;
  if (count == components.size()) {
    inconclusive = why;
    return;
  }
  why_waived = fmt::format("{} of {} values are not checked: {}", count, components.size(), why);
  waived = std::move(components);
}

std::string doubt_about_range(const Array& values) {
  const Wide largest = largest_finite(widened(values));
  const Wide edge = sqrt(sqrt(format_of(values.type).highest));
  return largest <= edge && largest * edge >= 1
             ? ""
             : "an operand is so large or small that its fourth powers leave the range";
}

Check same_values(WideMatrix reference) {
  return {std::move(reference), Exact{}};
}

Check same_bits(Array expected) {
  return same_bits(std::make_shared<const Array>(std::move(expected)));
}

Check same_bits(std::shared_ptr<const Array> expected) {
  return {{}, Bits{std::move(expected)}};
}

WideMatrix reference_of(const Check& check) {
  const auto* bits = std::get_if<Bits>(&check.rule);
  return bits != nullptr ? widened(*bits->expected) : check.reference;
}

Check within(WideMatrix reference, double limit, const Wide& unit) {
  return {std::move(reference), Bounded{Limit::of(limit), [unit](std::size_t) { return unit; }}};
}

Check within_roundoffs(WideMatrix reference, ScalarType type, Limit limit) {
  const auto values = std::make_shared<const WideMatrix>(reference);
  const auto unit = [values, u = format_of(type).roundoff](std::size_t i) -> Wide {
    return u * abs(values->data()[i]);
  };
  return {std::move(reference), Bounded{limit, unit}};
}

}  // namespace vclcheck
