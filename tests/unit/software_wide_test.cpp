#include "reference/software_wide.hpp"

#include <cfloat>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

namespace vclcheck::software_wide_test {

std::vector<double> hard_arguments() {
  using Limits = std::numeric_limits<double>;
  const double nearest_to_a_quarter_turn = std::ldexp(6381956970095103.0, 797);
  std::vector<double> all;
  for (const double magnitude :
       {0.0, Limits::infinity(), Limits::quiet_NaN(), Limits::min(), Limits::max(), 0.5, 1.0, 2.0,
        3.0, 5.0, M_PI, 1e20, double{FLT_MAX}, nearest_to_a_quarter_turn}) {
    all.insert(all.end(), {magnitude, -magnitude});
  }
  return all;
}

testing::AssertionResult agree(const SoftwareWide& software, long double c_library) {
  const auto got = static_cast<double>(software);
  const auto expected = static_cast<double>(c_library);
  const bool close = got == expected || std::nextafter(got, expected) == expected;
  if (std::isnan(expected) ? std::isnan(got)
                           : close && std::signbit(got) == std::signbit(expected)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << got << " instead of " << expected;
}

TEST(SoftwareWide, AgreesWithTheCLibraryOnAngles) {
  for (const long double angle : hard_arguments()) {
    EXPECT_TRUE(agree(sin(SoftwareWide(angle)), std::sin(angle))) << angle;
    EXPECT_TRUE(agree(cos(SoftwareWide(angle)), std::cos(angle))) << angle;
    EXPECT_TRUE(agree(tan(SoftwareWide(angle)), std::tan(angle))) << angle;
  }
}

TEST(SoftwareWide, AgreesWithTheCLibraryOnPowers) {
  for (const long double base : hard_arguments()) {
    for (const long double exponent : hard_arguments()) {
      EXPECT_TRUE(agree(pow(SoftwareWide(base), SoftwareWide(exponent)), std::pow(base, exponent)))
          << base << " ^ " << exponent;
    }
  }
}

}  // namespace vclcheck::software_wide_test
