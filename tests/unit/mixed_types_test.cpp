#include "tests/unit/judging.hpp"

namespace vclcheck::mixed_types_test {

TEST(MixedTypes, EightBitFloatsHaveTheValuesOfTheirSpecification) {
  using T = ScalarType;
  EXPECT_EQ(short_value(0x7E, T::E4M3), 448);
  EXPECT_EQ(short_value(0x78, T::E4M3), 256);
  EXPECT_EQ(short_value(0x81, T::E4M3), -0x1p-9);
  EXPECT_TRUE(std::isnan(short_value(0x7F, T::E4M3)));
  EXPECT_EQ(short_bits(465, T::E4M3), 0x7F);
  EXPECT_EQ(short_bits(1.0625, T::E4M3), 0x38);
  EXPECT_EQ(short_value(0x7B, T::E5M2), 57344);
  EXPECT_EQ(short_value(0x01, T::E5M2), 0x1p-16);
  EXPECT_EQ(short_value(0xFC, T::E5M2), -HUGE_VAL);
  EXPECT_EQ(short_value(0x80, T::I8), -128);
  for (const T type : {T::E4M3, T::E5M2, T::I8}) {
    for (std::uint16_t bits = 0; bits < 256; ++bits) {
      const double value = short_value(bits, type);
      EXPECT_TRUE(std::isnan(value) || short_bits(value, type) == bits) << bits;
    }
  }
}

TEST(MixedTypes, EachOperandIsRoundedToItsOwnType) {
  const std::string keys =
      "type = 'f32'\ntypes = { a = 'e4m3', b = 'i8' }\na = [[1.05, 300]]\nb = [[100], [-1]]\n";
  for (const char* what : {"op = 'gemm'\nscale_a = 0.5\n", "formula = 'a @ b / 2'\n"}) {
    EXPECT_EQ(verdict_on(what + keys, {(100 - 288) / 2.0}).kind, Kind::Pass) << what;
    EXPECT_EQ(verdict_on(what + keys, {(105 - 300) / 2.0}).kind, Kind::Fail) << what;
  }
  const std::string whole =
      "op = 'gemm'\ntype = 'i8'\ntypes.result = 'i32'\nalpha = 1000\na = [[127]]\nb = [[-128]]";
  EXPECT_EQ(verdict_on(whole, {-16256000}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(whole, {-16256001}).kind, Kind::Fail);
  EXPECT_THAT(complaint_of([] { case_of("formula = 'x'\ntypes.x = 'e4m3'\nx = [500]"); }),
              HasSubstr("does not fit e4m3"));
  EXPECT_THAT(complaint_of([] { case_of("formula = 'x'\ntypes.x = 'e4m3'\nx = [inf]"); }),
              HasSubstr("does not fit e4m3"));
}

/// Cuts each term to 14 bits of the sum so far, and goes on in float after `block` terms.
double with_few_bits(const Inputs& inputs, std::size_t block) {
  double total = 0;
  double sum = 0;
  for (std::size_t k = 0; k < inputs.at("a").values.components(); ++k) {
    if (k % block == 0) total += std::exchange(sum, 0);
    const auto term = static_cast<double>(inputs.at("a").values[k] * inputs.at("b").values[k]);
    const double place = std::ldexp(1.0, std::ilogb(std::max({sum, term, 1e-9})) - 13);
    sum += std::trunc(term / place) * place;
  }
  return total + sum;
}

TEST(MixedTypes, AProductIsJudgedInTheAccumulatorThatItsLibraryDeclares) {
  Habits narrow;
  narrow.fp8_accumulator_bits = 14;
  narrow.fp8_accumulator_terms = 128;
  for (const std::string what : {"op = 'gemm'", "formula = 'a @ b'"}) {
    const Case c = case_of(what +
                           "\ntype = 'e4m3'\ntypes.result = 'f32'\nm = 1\nn = 1\nk = 16384\n"
                           "a = { gen = 'uniform', low = 0 }\nb = { gen = 'uniform', low = 0 }");
    const auto kind_of = [&](const Habits& habits, std::size_t block) {
      return verdict_of(prepare(c, 1, habits), Values{with_few_bits(make_inputs(c, 1), block)})
          .kind;
    };
    EXPECT_EQ(kind_of(narrow, 128), Kind::Pass) << what;
    EXPECT_EQ(kind_of(narrow, 16384), Kind::Fail) << what;
    EXPECT_EQ(kind_of({}, 128), Kind::Fail) << what;
  }
}

}  // namespace vclcheck::mixed_types_test
