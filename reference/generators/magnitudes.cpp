#include "reference/generators/magnitudes.hpp"

namespace vclcheck {
namespace {

/// Powers of two: of the smallest normal number, the overflow threshold and the roundoff.
struct Exponents {
  int bottom;
  int top;
  int roundoff;
};

int exponent_of(const Wide& value) {
  int exponent = 0;
  frexp(value, &exponent);
  return exponent;
}

/// In ascending order. The roots are where codes that square begin to rescale: Blue's norm at
/// root_bottom and root_overflow, and LAPACK's drivers also at root_underflow, small and large.
/// LAPACK's tests scale to within 1/eps of the ends of the range. For `underflow` and `overflow`, a
/// further 2^8 keeps the errors of devices that flush denormals below the roundoff.
std::vector<std::pair<const char*, int>> ladder(Exponents e) {
  const int underflow = e.bottom - e.roundoff + 8;
  return {{"denormal", e.bottom + e.roundoff / 4},
          {"bottom", e.bottom + 4},
          {"underflow", underflow},
          {"root_bottom", e.bottom / 2},
          {"root_underflow", (e.bottom - e.roundoff) / 2},
          {"small", e.bottom / 2 - e.roundoff},
          {"large", e.top / 2 + e.roundoff},
          {"root_overflow", (e.top + e.roundoff + 1) / 2},
          {"root_top", e.top / 2},
          {"overflow", -underflow},
          {"top", e.top - 12}};
}

}  // namespace

std::vector<std::string> magnitude_names() {
  std::vector<std::string> names{"one"};
  for (const auto& rung : ladder({})) names.emplace_back(rung.first);
  names.insert(names.end(), {"first", "inverse_first"});
  return names;
}

double scale_factor(const Parameters& parameters, ScalarType type, const Array* first) {
  const Format format = format_of(type);
  const std::string& near = parameters.text("near");
  const double scale = parameters.real("scale");
  if (near == "one") return scale;
  const Exponents exponents{exponent_of(format.smallest_normal) - 1, exponent_of(format.highest),
                            exponent_of(format.roundoff) - 1};
  for (const auto& [name, exponent] : ladder(exponents)) {
    if (near == name) return std::ldexp(scale, exponent);
  }
  const int exponent = exponent_of(largest_finite(widened(*first))) * (near == "first" ? 1 : -1);
  return std::ldexp(scale, std::min(exponent, exponents.top - 12));
}

}  // namespace vclcheck
