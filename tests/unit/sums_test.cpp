#include <numeric>

#include "tests/unit/judging.hpp"

namespace vclcheck::sums_test {

/// A float sum as a device might do it: `lanes` partial sums, over blocks or interleaved.
float summed_like_a_device(const std::vector<float>& terms, std::size_t lanes, bool interleaved) {
  std::vector<float> partial(lanes);
  for (std::size_t j = 0; j < terms.size(); ++j)
    partial[interleaved ? j % lanes : j * lanes / terms.size()] += terms[j];
  return std::accumulate(partial.begin(), partial.end(), 0.0F);
}

/// Constant, periodic, sorted, smooth or random terms, of one sign or both.
std::vector<float> drawn_terms(Random& random) {
  std::vector<float> terms(16 + random.below(std::size_t{16} << random.below(11)));
  const double low = std::array{-1.0, 0.0, 0.9}.at(random.below(3));
  const std::size_t kind = random.below(5);
  const std::size_t period = kind == 0 ? 1 + random.below(8) : terms.size();
  const double speed = random.between(0, 1) * random.between(0, 1);
  for (std::size_t j = 0; j < terms.size(); ++j) {
    double term = j < period ? random.between(low, 1) : terms[j - period];
    if (kind == 1) term *= std::pow(1e-8, random.between(0, 1));
    if (kind == 2) term = low + 1 + std::sin(speed * static_cast<double>(j));
    terms[j] = static_cast<float>(term);
  }
  if (kind == 3) std::sort(terms.begin(), terms.end());
  return terms;
}

TEST(Sums, NoOrderThatADeviceMightTakeFailsOnAnyKindOfData) {
  Random random(1);
  Case c = case_of("op='reduce'\ntype='f32'\nx=[1]");
  for (int round = 0; round < 150; ++round) {
    const std::vector<float> terms = drawn_terms(random);
    c.parameters.values.erase("n");
    c.sources["x"] = Literal::holding({array_of(c.type, Extent::vector(terms.size()), terms), {}});
    const Problem problem = prepare(resolved(c), 1);
    for (int order = 0; order < 20; ++order) {
      const std::size_t lanes = 1 + random.below(std::size_t{1} << random.below(11));
      const float sum = summed_like_a_device(terms, lanes, order % 2 == 0);
      const Verdict verdict = verdict_of(problem, Values{sum});
      EXPECT_NE(verdict.kind, Kind::Fail) << round << ", " << lanes << ": " << verdict.reason;
    }
  }
}

/// The product of `a` and `x` after the last 13 bits of each value were rounded away.
Values coarse_product(const Inputs& inputs) {
  const Array& a = inputs.at("a").values;
  const auto coarse = [unit = Wide(format_of(a.type).roundoff * 8192)](const Wide& value) -> Wide {
    int exponent = 0;
    frexp(value, &exponent);
    return floor(value / ldexp(unit, exponent) + 0.5) * ldexp(unit, exponent);
  };
  Values product;
  for (std::size_t i = 0; i < a.extent.rows; ++i) {
    Wide sum = 0;
    for (std::size_t k = 0; k < a.extent.cols; ++k)
      sum += coarse(a(i, k)) * coarse(inputs.at("x").values[k]);
    product.push_back(static_cast<double>(sum));
  }
  return product;
}

TEST(Sums, AProductThatLostThirteenBitsFailsAtEverySizeInFloatAndDouble) {
  for (const NamedCase& named : cases_of("op='gemv'\nm=10\nn=[8, 1000, 16384]\na={gen='uniform'}\n"
                                         "x={gen=['uniform', 'powers_of_two']}")) {
    const Problem problem = prepare(named.content, 1);
    const Values product = coarse_product(make_inputs(named.content, 1));
    EXPECT_EQ(verdict_of(problem, product).kind, Kind::Fail) << named.id;
  }
}

Kind kind_when_scaled(const std::string& body, double factor) {
  const Problem problem = prepare(case_of(body + "\ntype='f32'"), 1);
  Values values;
  for (const Wide& value : problem.checks.front().reference.data())
    values.push_back(static_cast<double>(value * factor));
  return verdict_of(problem, values).kind;
}

TEST(Sums, LongSumsAndSolversFailWhenSlightlyOff) {
  for (const auto& [body, factor] : std::map<std::string, double>{
           {"op='dot'\nn=10000\nx={gen='uniform'}\ny={gen='uniform'}", 1.01},
           {"op='norm'\nkind='l1'\nn=200000\nx={gen='uniform'}", 1.001},
           {"op='norm'\nkind='l2'\nn=200000\nx={gen='uniform'}", 1.001},
           {"op='normalize'\nmethod='l1'\nn=20000\nx={gen='uniform'}", 1.001},
           {"op='inverse'\npivot='none'\nn=60\na={gen='spd'}", 1.001},
           {"op='iterative'\nn=100\na={gen='laplacian'}\ny={gen='uniform'}", 1.001}}) {
    EXPECT_EQ(kind_when_scaled(body, 1), Kind::Pass) << body;
    EXPECT_EQ(kind_when_scaled(body, factor), Kind::Fail) << body;
  }
}

TEST(Sums, AnElementThatRoundsOneWayAmongOthersGetsItsOwnLimit) {
  constexpr std::size_t kLength = 4000;
  Case c = case_of("op='gemv'\ntype='f32'\nm=3\nn=4000\na={gen='uniform'}\nx={gen='constant'}");
  Array a = make_inputs(c, 1).at("a").values;
  Values sums(3);
  for (std::size_t e = 0; e < a.components(); ++e) {
    if (e / kLength == 1) a.set(e, 0.001);
    sums[e / kLength] = static_cast<float>(sums[e / kLength]) + static_cast<float>(a[e]);
  }
  c.sources["a"] = Literal::holding({a, {}});
  const Problem problem = prepare(c, 1);
  const Verdict verdict = verdict_of(problem, sums);
  EXPECT_EQ(verdict.kind, Kind::Pass) << verdict.reason;
  EXPECT_GT(verdict.measurement.ratio, 16);
}

TEST(Sums, ARangeErrorOnTheWayIsNoFailure) {
  const auto kind = [](const std::string& body, double value) {
    return verdict_on(body, {value}).kind;
  };
  const std::string gemm = "op='gemm'\ntype='f32'\n";
  EXPECT_EQ(kind(gemm + "alpha=1e-3\na=[[1e20]]\nb=[[1e20]]", HUGE_VAL), Kind::Inconclusive);
  EXPECT_EQ(kind(gemm + "alpha=1e20\na=[[1e20]]\nb=[[1e-20]]", HUGE_VAL), Kind::Inconclusive);
  EXPECT_EQ(kind(gemm + "alpha=1e10\na=[[1e-22]]\nb=[[1.3e-22]]", 1.26e-34), Kind::Inconclusive);
  EXPECT_EQ(kind(gemm + "alpha=1e-30\na=[[1e30]]\nb=[[1e-30]]", 0), Kind::Inconclusive);
  EXPECT_EQ(kind("op='axpy'\ntype='f64'\nform='combine'\nalpha=2\nx=[-1.7e308]\ny=[inf]", kNan),
            Kind::Inconclusive);
  EXPECT_EQ(kind(gemm + "a=[[1e20, 1]]\nb=[[-1e20], [inf]]", kNan), Kind::Inconclusive);
  EXPECT_EQ(kind(gemm + "a=[[1e10, 1]]\nb=[[-1e10], [inf]]", kNan), Kind::Fail);
}

TEST(Sums, AnOverflowWaivesOnlyItsOwnElement) {
  const std::string body = "op='gemv'\ntype='f32'\nalpha=0.5\na=[[1e20], [1]]\nx=[4e18]";
  const Verdict verdict = verdict_on(body, {HUGE_VAL, 2e18});
  EXPECT_EQ(verdict.kind, Kind::Pass);
  EXPECT_THAT(verdict.reason, HasSubstr("1 of 2 values are not checked"));
  EXPECT_EQ(verdict_on(body, {HUGE_VAL, 3e18}).kind, Kind::Fail);
}

TEST(Sums, ASubstitutionWhoseRoundingsGoOneWayPasses) {
  const std::string body =
      "op='triangular_solve'\ntype='f32'\ntriangle='unit_lower'\nn=128\n"
      "a={gen='constant', value=3e-8}\ny={gen='constant', value=1.9}";
  EXPECT_EQ(verdict_on(body, Values(128, 1.9)).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body, Values(128, 1.9001)).kind, Kind::Fail);
}

TEST(Limits, TheZerosThatEllAddsCountAsEntries) {
  const std::string body =
      "op='spmv'\nn=20000\na={gen='sparse', long_row=true}\nx={gen='uniform'}\nformat=";
  EXPECT_THAT([&] { cases_of(body + "'ell'"); },
              testing::ThrowsMessage<std::exception>(HasSubstr("makes 400000000 entries")));
  EXPECT_GT(prepare(case_of(body + "'sliced_ell'"), 1).converted_bytes.at(0), 20000U * 256 * 4);
  EXPECT_LT(prepare(case_of(body + "'csr'"), 1).converted_bytes.at(0), 20000U * 6 * 4);
}

}  // namespace vclcheck::sums_test
