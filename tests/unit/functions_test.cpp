#include "tests/unit/judging.hpp"

namespace vclcheck::functions_test {

constexpr double kLargest = std::numeric_limits<float>::max();

Kind kind_of(const std::string& function, const std::string& operands, double value,
             const DeviceInfo& device = exact_device()) {
  const std::string body = "op='elementwise'\ntype='f32'\nfunction='" + function + "'\n" + operands;
  return verdict_on(body, {value}, device).kind;
}

TEST(Functions, SpecialValuesAreExactWithTheirSign) {
  const std::vector<std::tuple<std::string, std::string, double, double>> examples{
      {"sin", "x=[-0.0]", -0.0, 0.0},
      {"sqrt", "x=[-0.0]", -0.0, 0.0},
      {"ceil", "x=[-0.5]", -0.0, 0.0},
      {"abs", "x=[-0.0]", 0.0, -0.0},
      {"log", "x=[1]", 0.0, -0.0},
      {"exp", "x=[0]", 1, 1 + 0x1p-23},
      {"exp", "x=[-inf]", 0, 0x1p-149},
      {"tanh", "x=[-inf]", -1, -1 + 0x1p-24},
      {"pow", "x=[1]\ny=[5.5]", 1, 1 + 0x1p-23},
      {"multiply", "x=[0]\ny=[-3]", -0.0, 0.0},
      {"multiply", "x=[0]\ny=[nan]", kNan, 0}};
  for (const auto& [function, operands, right, wrong] : examples) {
    EXPECT_EQ(kind_of(function, operands, right), Kind::Pass) << function << " " << operands;
    EXPECT_EQ(kind_of(function, operands, wrong), Kind::Fail) << function << " " << operands;
  }
  EXPECT_EQ(kind_of("atan", "x=[inf]", 1.5707965), Kind::Pass);
}

TEST(Functions, OnlyASignallingNanMayTurnAPowerOfZeroIntoNan) {
  for (const char* type : {"f32", "f64"}) {
    const std::string body = std::string("op='elementwise'\nfunction='pow'\nn=40000\ntype='") +
                             type + "'\nx={gen='bits'}\ny={gen='constant', value=0}";
    const Problem problem = prepare(case_of(body), 1);
    const Array& x = *problem.parcels.front().values;
    const auto kind_with_nan_for = [&](bool quiet) {
      Array result = array_of(x.type, x.extent, std::vector<double>(x.components(), 1));
      for (std::size_t i = 0; i < x.components(); ++i) {
        const bool is_quiet = x.type == ScalarType::F32
                                  ? (x.get<std::uint32_t>(i) & 1U << 22U) != 0
                                  : (x.get<std::uint64_t>(i) & 1ULL << 51U) != 0;
        if (isnan(x[i]) && is_quiet == quiet) result.set(i, kNan);
      }
      EXPECT_FALSE(all_finite(result));
      return judge(problem, {{contract::kResult, result}}, exact_device()).kind;
    };
    EXPECT_EQ(kind_with_nan_for(false), Kind::Pass);
    EXPECT_EQ(kind_with_nan_for(true), Kind::Fail);
  }
}

TEST(Functions, AnOverflowIsRightOnlyWithinTheAllowedUlps) {
  const std::string almost = "x=[3.4028232635611926e38]\ny=[1]";  // One ulp under the largest.
  EXPECT_EQ(kind_of("divide", almost, HUGE_VAL), Kind::Pass);
  EXPECT_EQ(kind_of("multiply", almost, HUGE_VAL), Kind::Fail);
  EXPECT_EQ(kind_of("cosh", "x=[89]", HUGE_VAL), Kind::Fail);
  EXPECT_EQ(kind_of("cosh", "x=[90]", HUGE_VAL), Kind::Pass);
  EXPECT_EQ(kind_of("cosh", "x=[90]", kLargest), Kind::Fail);
}

TEST(Functions, ACorrectlyRoundedResultHasNoRoomBelowAPowerOfTwoOrAmongDenormals) {
  EXPECT_EQ(kind_of("multiply", "x=[2]\ny=[0.5]", 1 - 0x1p-24), Kind::Fail);
  EXPECT_EQ(kind_of("multiply", "x=[7.174648137343064e-43]\ny=[1]", 0x1p-140 + 0x1p-149),
            Kind::Fail);
}

TEST(Functions, TheEmbeddedProfileHasItsOwnLimitsRoundingAndRange) {
  DeviceInfo embedded = exact_device();
  embedded.embedded_profile = true;
  EXPECT_EQ(kind_of("sqrt", "x=[9]", 3 + 4 * 0x1p-22), Kind::Fail);
  EXPECT_EQ(kind_of("sqrt", "x=[9]", 3 + 4 * 0x1p-22, embedded), Kind::Pass);
  EXPECT_EQ(kind_of("sqrt", "x=[9]", 3 + 5 * 0x1p-22, embedded), Kind::Fail);

  // The product is 16787457.5.
  EXPECT_EQ(kind_of("multiply", "x=[4097.5]\ny=[4097]", 16787456, embedded), Kind::Fail);
  embedded.f32_rounds_to_nearest = false;
  EXPECT_EQ(kind_of("multiply", "x=[4097.5]\ny=[4097]", 16787456, embedded), Kind::Pass);

  embedded.f32_infinities = false;
  EXPECT_EQ(kind_of("exp", "x=[inf]", 7, embedded), Kind::Inconclusive);
  EXPECT_EQ(kind_of("log", "x=[0]", 7, embedded), Kind::Inconclusive);
}

TEST(Functions, ADeviceThatFlushesMayDoSoWithEachOperandAndWithEitherSign) {
  const DeviceInfo flushing;
  for (const double value : {HUGE_VAL, -HUGE_VAL, 1e30}) {
    EXPECT_NE(kind_of("divide", "x=[1.1754943508222875e-8]\ny=[1.17549421e-38]", value, flushing),
              Kind::Fail);
  }
  EXPECT_EQ(kind_of("divide", "x=[1e-8]\ny=[1e-39]", HUGE_VAL), Kind::Fail);
  EXPECT_EQ(kind_of("divide", "x=[1e-8]\ny=[1e-39]", 1, flushing), Kind::Fail);
}

}  // namespace vclcheck::functions_test
