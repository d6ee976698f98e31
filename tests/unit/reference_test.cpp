#include "reference/algebra/conditioning.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/solve.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/algebra/tridiagonal.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::reference_test {

Wide binomial(std::size_t n, std::size_t k) {
  Wide value = k <= n ? 1 : 0;
  for (std::size_t i = 1; i <= k && k <= n; ++i) value = value * (n - k + i) / i;
  return value;
}

double relative_distance(const WideMatrix& a, const WideMatrix& b) {
  return static_cast<double>(largest_finite(a - b) / largest_finite(b));
}

TEST(Reference, InvertsTheHilbertMatrix) {
  constexpr std::size_t kOrder = 5;
  constexpr int kCommonMultiple = 2520;  // Makes the entries exact.
  Array a(ScalarType::F64, Extent::matrix(kOrder, kOrder));
  WideMatrix exact(kOrder, kOrder);
  for (std::size_t i = 0; i < kOrder; ++i) {
    for (std::size_t j = 0; j < kOrder; ++j) {
      a.set(i * kOrder + j, Wide(kCommonMultiple) / (i + j + 1));
      exact(i, j) = Wide((i + j) % 2 == 0 ? 1 : -1) * (i + j + 1) *
                    binomial(kOrder + i, kOrder - j - 1) * binomial(kOrder + j, kOrder - i - 1) *
                    binomial(i + j, i) * binomial(i + j, i) / kCommonMultiple;
    }
  }
  // Double would lose its last six digits here.
  EXPECT_LT(relative_distance(plain_solve(a, identity(a.type, kOrder)).x, exact), 1e-14);
  EXPECT_THAT(conditioning_of(a).number, DoubleNear(943656, 1e-6));
}

TEST(Reference, InvertsThePascalMatrix) {
  constexpr std::size_t kOrder = 6;
  WideMatrix exact = zeros(kOrder, kOrder);
  for (std::size_t e = 0; e < kOrder * kOrder * kOrder; ++e) {
    const std::size_t i = e % kOrder;
    const std::size_t j = e / kOrder % kOrder;
    const std::size_t k = e / kOrder / kOrder;
    exact(i, j) += ((i + j) % 2 == 0 ? 1 : -1) * binomial(k, i) * binomial(k, j);
  }
  const Array a = generated("n=6\na={gen='pascal'}");
  EXPECT_LT(relative_distance(plain_solve(a, identity(a.type, kOrder)).x, exact), 1e-15);
}

TEST(Reference, EveryFastProductAgreesWithUblasFarBelowDoublesRoundoff) {
  for (const char* values : {"gen='uniform'", "gen='uniform', low=0",
                             "gen='log_uniform', span=1e40", "gen='uniform', scale=1e150"}) {
    const Array a = generated(std::string("m=67\nn=300\na={") + values + "}", 1);
    const Array b = generated(std::string("m=300\nn=53\na={") + values + "}", 2);
    const Sums plain = plain_product(a, b);
    for (const fast::Tiles& tiles : fast::available_tiles()) {
      const Sums quick = fast_product(a, b, tiles).value();
      Wide worst = 0;
      for (std::size_t i = 0; i < plain.value.data().size(); ++i) {
        worst = std::max<Wide>(
            worst, abs(quick.value.data()[i] - plain.value.data()[i]) / plain.magnitude.data()[i]);
      }
      EXPECT_LT(worst, 0x1p-53 / 50) << values << " " << tiles.name;
      EXPECT_LT(relative_distance(quick.magnitude, plain.magnitude), 1e-12);
    }
  }
}

TEST(Reference, TheFastSolveAgreesWithUblasFarBelowDoublesRoundoff) {
  for (const char* values : {"gen='diag_dominant'", "gen='general', cond=4", "gen='graded'",
                             "gen='banded', scale=1e-200"}) {
    const Array a = generated(std::string("n=150\na={") + values + "}");
    const Array b = identity(a.type, 150);
    const Solution plain = plain_solve(a, b);
    const Solution quick = fast_solve(a, b).value();
    EXPECT_LT(relative_distance(quick.x, plain.x), 0x1p-53 / 20) << values;
    EXPECT_EQ(quick.order, plain.order);
  }
}

TEST(Reference, TheFastSolveOfFloatsAgreesWithUblasFarBelowFloatsRoundoff) {
  for (const char* values : {"gen='diag_dominant'", "gen='general', cond=1e4", "gen='graded'"}) {
    const Array a = in_type(generated(std::string("n=150\na={") + values + "}"), ScalarType::F32);
    const Array b = identity(a.type, 150);
    EXPECT_LT(relative_distance(fast_solve(a, b).value().x, plain_solve(a, b).x), 0x1p-24 / 1000)
        << values;
  }
}

TEST(Reference, AFaultyHostKernelFailsTheSelfCheck) {
  fast::Tiles faulty = fast::available_tiles().front();
  faulty.compensated.add = [](std::size_t depth, const double* a, const double* b, double* high,
                              double* low, std::size_t stride) {
    fast::available_tiles().front().compensated.add(depth, a, b, high, low, stride);
    low[0] += 1e-12;
  };
  const Array a = generated("n=64\na={gen='uniform'}");
  EXPECT_TRUE(fast_product(a, a).has_value());
  EXPECT_FALSE(fast_product(a, a, faulty).has_value());
}

TEST(Reference, TheFastSolveGivesUpOnASingularMatrix) {
  const Array a = generated("n=150\na={gen='hilbert'}");
  EXPECT_FALSE(fast_solve(a, identity(a.type, 150)).has_value());
}

TEST(Reference, SaysWhenAMatrixNeedsPivoting) {
  EXPECT_THAT(conditioning_of(generated("a=[[0, 1], [1, 0]]")).pivoting_note,
              HasSubstr("zero pivot"));
  EXPECT_THAT(conditioning_of(generated("a=[[1e-9, 1], [1, 1]]")).pivoting_note, HasSubstr("grow"));
  EXPECT_EQ(conditioning_of(generated("a=[[2, 1], [3, 4]]")).pivoting_note, "");
}

TEST(Generators, GiveTheSameBitsOnEveryMachine) {
  const auto hash = [](const std::string& settings) {
    return Hash().add(generated(settings).bytes).value();
  };
  EXPECT_EQ(hash("n=100\nx={gen='uniform'}"), 7634375157357584018U);
  EXPECT_EQ(hash("n=20\na={gen='spd'}"), 6841728486719628580U);
  EXPECT_EQ(hash("n=20\na={gen='graded'}"), 11585883551126880950U);
  EXPECT_NE(generated("n=9\nx={gen='uniform'}", 1).bytes,
            generated("n=9\nx={gen='uniform'}", 2).bytes);
}

TEST(Generators, ReachTheConditionNumberAskedFor) {
  for (const char* name : {"general", "spd", "symmetric"}) {
    const WideMatrix values =
        singular_values(widened(generated(std::string("n=12\na={cond=1e4, gen='") + name + "'}")));
    EXPECT_THAT(static_cast<double>(values(0, 0) / values(11, 0)), DoubleNear(1e4, 1e-3)) << name;
  }
}

TEST(Reference, BothWaysToEigenvaluesAgreeAlsoWhereTheyRepeat) {
  for (const char* name : {"symmetric", "lehmer", "identity", "constant"}) {
    const WideMatrix a = widened(generated(std::string("n=40\na={gen='") + name + "'}"));
    EXPECT_LT(relative_distance(tridiagonalized(a).eigenvalues(), eigenvalues_by_rotations(a)),
              1e-17)
        << name;
  }
}

TEST(Generators, GradedMatricesAreDefiniteAtEveryOrder) {
  for (std::size_t n = 2; n <= 32; ++n) {
    const Array a = generated("a={gen='graded'}\nn=" + std::to_string(n), n);
    EXPECT_GT(symmetric_eigenvalues(widened(a))(0, 0), 0) << n;
    EXPECT_THAT(static_cast<double>(log10(a(0, 0) / a(n - 1, n - 1))), DoubleNear(4, 0.1));
    for (std::size_t i = 1; i < n; ++i) EXPECT_LE(abs(a(i, 0)), 0.3001 * sqrt(a(i, i) * a(0, 0)));
  }
}

TEST(Generators, EveryMatrixOfABatchDiffers) {
  for (const char* name : {"graded", "spd", "identity"}) {
    const Case c = case_of(std::string("op='inverse'\nmethod='cholesky'\nn=1\nbatch=50\na={gen='") +
                           name + "'}");
    const std::vector<double> values = values_of(make_inputs(c, 1).at("a").values);
    EXPECT_EQ(std::set(values.begin(), values.end()).size(), 50U) << name;
  }
}

TEST(Reference, TheProductForFloatsIsWithinItsShareOfTheMagnitude) {
  const Inputs inputs = make_inputs(
      case_of("op='gemm'\ntype='f32'\nm=70\nn=51\nk=600\na={gen='whole_range'}\nb={gen='normal'}"),
      1);
  const Sums quick = product_for_floats(inputs.at("a").values, inputs.at("b").values);
  const Sums plain = plain_product(inputs.at("a").values, inputs.at("b").values);
  for (std::size_t i = 0; i < plain.value.data().size(); ++i) {
    const Wide room = 600 * 0x1p-53 * plain.magnitude.data()[i];
    ASSERT_LE(abs(quick.value.data()[i] - plain.value.data()[i]), room);
    ASSERT_LE(abs(quick.magnitude.data()[i] - plain.magnitude.data()[i]), room);
  }
}

}  // namespace vclcheck::reference_test
