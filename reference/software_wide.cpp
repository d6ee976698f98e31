#include "reference/software_wide.hpp"

namespace vclcheck::software_wide {

/// An angle as `rest` plus whole quarter turns.
struct Reduced {
  SoftwareWide rest;
  int quarters = 0;
};

Reduced reduce(const SoftwareWide& angle) {
  if (abs(angle) < 1 || !isfinite(angle)) return {angle};
  // The largest double has 309 digits before the point, and the rest needs its own after it.
  using Long = boost::multiprecision::number<boost::multiprecision::cpp_bin_float<400>,
                                             boost::multiprecision::et_off>;
  static const Long quarter_turn = acos(Long(0));
  const Long quarters = round(Long(angle) / quarter_turn);
  return {SoftwareWide(Long(angle) - quarters * quarter_turn),
          static_cast<int>(quarters - 4 * floor(quarters / 4))};
}

SoftwareWide sine(const SoftwareWide& rest, int quarters) {
  const SoftwareWide value =
      quarters % 2 == 0 ? boost::multiprecision::sin(rest) : boost::multiprecision::cos(rest);
  return quarters % 4 < 2 ? value : -value;
}

}  // namespace vclcheck::software_wide

namespace vclcheck {

SoftwareWide sin(const SoftwareWide& angle) {
  const auto [rest, quarters] = software_wide::reduce(angle);
  return software_wide::sine(rest, quarters);
}

SoftwareWide cos(const SoftwareWide& angle) {
  const auto [rest, quarters] = software_wide::reduce(angle);
  return software_wide::sine(rest, quarters + 1);
}

SoftwareWide tan(const SoftwareWide& angle) {
  return sin(angle) / cos(angle);
}

SoftwareWide pow(const SoftwareWide& base, const SoftwareWide& exponent) {
  SoftwareWide magnitude = boost::multiprecision::pow(abs(base), exponent);
  if (signbit(base) == 0) return magnitude;
  if (floor(exponent) == exponent) {
    return 2 * floor(exponent / 2) == exponent ? magnitude : -magnitude;
  }
  return base == 0 || isinf(base) ? magnitude : std::numeric_limits<SoftwareWide>::quiet_NaN();
}

}  // namespace vclcheck
