// What the running error bound lets pass, and what it does not.

#include "reference/judge/pattern.hpp"
#include "tests/unit/judging.hpp"

namespace vclcheck::formula_bound_test {

constexpr double kInf = HUGE_VAL;

Kind kind_of(const std::string& formula, const std::string& keys, const Values& answer) {
  return verdict_on("type = 'f32'\nformula = '" + formula + "'\n" + keys, answer).kind;
}

TEST(FormulaBound, EachFunctionPassesItsValueAndFailsOneThatIsOffInTheFifthDigit) {
  const std::vector<std::pair<std::string, double>> examples{{"x + y", 2.5},
                                                             {"x - y", -1.5},
                                                             {"x * y", 1},
                                                             {"x / y", 0.25},
                                                             {"y ** x", 1.41421356},
                                                             {"sqrt(x)", 0.70710678},
                                                             {"exp(x)", 1.64872127},
                                                             {"log(x)", -0.69314718},
                                                             {"tanh(x)", 0.46211716},
                                                             {"erf(x)", 0.52049988},
                                                             {"abs(x - y)", 1.5},
                                                             {"maximum(x, y)", 2},
                                                             {"minimum(x, y)", 0.5},
                                                             {"where(x < y, x, y)", 0.5},
                                                             {"x @ y", 1},
                                                             {"mean(x)", 0.5},
                                                             {"min(x)", 0.5}};
  for (const auto& [formula, value] : examples) {
    const std::string keys =
        formula.find('y') == std::string::npos ? "x = [0.5]" : "x = [0.5]\ny = [2]";
    EXPECT_EQ(kind_of(formula, keys, {value}), Kind::Pass) << formula;
    EXPECT_EQ(kind_of(formula, keys, {value * (1 + 1e-5)}), Kind::Fail) << formula;
  }
  EXPECT_EQ(kind_of("inv(a)", "a = [[0, 1], [2, 4]]", {-2, 0.5, 1, 0}), Kind::Pass);
  EXPECT_EQ(kind_of("inv(a)", "a = [[0, 1], [2, 4]]", {-2, 0.5, 1, 1e-3}), Kind::Fail);
  EXPECT_EQ(kind_of("inv(a)", "a = [[1, 2], [2, 4]]", {1, 2, 3, 4}), Kind::Inconclusive);
}

TEST(FormulaBound, ATieIsExactAndACloseCallMayGoEitherWay) {
  EXPECT_EQ(kind_of("x == max(x)", "x = [3, 1, 3]", {1, 0, 1}), Kind::Pass);
  EXPECT_EQ(kind_of("x == max(x)", "x = [3, 1, 3]", {1, 0, 0}), Kind::Fail);
  const std::string close = "where(x / 3 * 3 > 1, 5, 7)";
  for (const double either : {5, 7}) {
    const Verdict verdict =
        verdict_on("type = 'f32'\nx = [1, 2, 0]\nformula = '" + close + "'", {either, 5, 7});
    EXPECT_EQ(verdict.kind, Kind::Pass);
    EXPECT_EQ(verdict.reason, "1 of 3 values have no certain digit");
  }
  EXPECT_EQ(kind_of(close, "x = [1, 2, 0]", {kNan, 5, 7}), Kind::Fail);
  EXPECT_EQ(kind_of(close, "x = [1, 2, 0]", {5, 7, 7}), Kind::Fail);
  EXPECT_EQ(kind_of(close, "x = [1, 1, 0]", {5, 7, 7}), Kind::Inconclusive);
}

TEST(FormulaBound, CodeMayOverflowWhereTheFormulaDoesOrAvoidIt) {
  for (const double either : {1e30, kInf})
    EXPECT_EQ(kind_of("x * x / x", "x = [1e30]", {either}), Kind::Inconclusive);
  EXPECT_EQ(kind_of("1 / (1 + exp(-x))", "x = [-200, 0]", {0, 0.5}), Kind::Pass);
  EXPECT_EQ(kind_of("1 / (1 + exp(-x))", "x = [-200, 0]", {kNan, 0.5}), Kind::Fail);
  EXPECT_EQ(kind_of("exp(x)", "x = [1e4, 0]", {kInf, 1}), Kind::Pass);
  EXPECT_EQ(kind_of("sqrt(x)", "x = [-1, 4]", {kNan, 2}), Kind::Pass);
  EXPECT_EQ(kind_of("sqrt(x)", "x = [-1, 4]", {0, 2}), Kind::Fail);
  for (const double either : {kNan, 2.0})
    EXPECT_EQ(kind_of("maximum(x, 2)", "x = [nan, 3, 4]", {either, 3, 4}), Kind::Pass);
  EXPECT_EQ(verdict_on("formula = 'x + y'\ntype = 'f64'\nx = [1.7976931348623157e308]\ny = [-1]",
                       {DBL_MAX})
                .kind,
            Kind::Pass);
}

TEST(FormulaBound, MasksAndHugeValuesLeaveASoftmaxChecked) {
  const std::string softmax =
      "op = 'softmax'\ntype = 'f32'\nx = [[0, -inf, 0, -3.4028234e38], [1e30, 0, 0, 1e29]]";
  EXPECT_EQ(verdict_on(softmax, {0.5, 0, 0.5, 0, 1, 0, 0, 0}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(softmax, {0.5, 1e-20, 0.5, 0, 1, 0, 0, 0}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(softmax, {0.5, 0, 0.5, 0, kNan, 0, 0, 0}).kind, Kind::Fail);
}

TEST(FormulaBound, TermsMayBeGroupedInAnyWay) {
  const std::string keys = "x = [1e4]\ny = [-1e4]\nz = [1.0001]";
  EXPECT_EQ(kind_of("x + y + z", keys, {1e4F + (-1e4F + 1.0001F)}), Kind::Pass);
  EXPECT_EQ(kind_of("(x + y) * 0.3 + z", keys, {1e4F * 0.3F + (1.0001F - 1e4F * 0.3F)}),
            Kind::Pass);
  // An accumulator that starts with the bias loses every term.
  EXPECT_EQ(kind_of("sum(x) + 1e4", "n = 2000\nx = { gen = 'constant', value = 4e-4 }", {1e4}),
            Kind::Pass);
}

TEST(FormulaBound, AValueWithoutACertainSignMayOverflowToEitherSide) {
  const std::string keys = "x = [1e20, 1, 1]\ny = [1, 1, 1]\nz = [1e30, 1, 1]";
  for (const double far : {HUGE_VAL, -HUGE_VAL})
    EXPECT_NE(kind_of("((x + y) - x) * z", keys, {far, 1, 1}), Kind::Fail);
  EXPECT_EQ(kind_of("(x + y) * z", keys, {-HUGE_VAL, 2, 2}), Kind::Fail);
}

TEST(FormulaBound, ARowThatWasNotSampledGetsItsOwnLimit) {
  constexpr std::size_t kRows = 300;
  constexpr std::size_t kCols = 4096;
  Case c = case_of(
      "formula = 'sum(a, axis=-1)'\ntype = 'f32'\nm = 300\nn = 4096\na = { gen = 'uniform' }");
  Array a = make_inputs(c, 1).at("a").values;
  for (std::size_t j = 0; j < kCols; ++j) a.set(100 * kCols + j, 0.1);
  c.sources["a"] = Literal::holding({a, std::nullopt});
  Values sums;
  for (std::size_t i = 0; i < kRows; ++i) {
    float sum = 0;
    for (std::size_t j = 0; j < kCols; ++j) sum += a.get<float>(i * kCols + j);
    sums.push_back(sum);
  }
  Problem problem = prepare(c, 1);
  EXPECT_EQ(verdict_of(problem, sums).kind, Kind::Pass);
  sums[200] += 0.01;
  EXPECT_THAT(verdict_of(problem, sums).reason, testing::StartsWith("result[200] is"));
  std::get<Bounded>(problem.checks.front().rule).own_units = nullptr;
  EXPECT_THAT(verdict_of(problem, sums).reason, testing::StartsWith("result[100] is"));
}

TEST(FormulaBound, AFailureNamesItsPattern) {
  const auto pattern = [](auto is_wrong, std::size_t matrices = 1) {
    std::vector<std::size_t> wrong;
    for (std::size_t e = 0; e < matrices * 200 * 200; ++e) {
      if (is_wrong(e / 200, e % 200)) wrong.push_back(e);
    }
    const std::string text = pattern_of(wrong, Extent::matrix(matrices * 200, 200), matrices);
    return text.substr(text.find("wrong") + 5);
  };
  EXPECT_EQ(pattern([](auto, auto j) { return j == 199; }), ", all in the last column");
  EXPECT_EQ(pattern([](auto i, auto) { return i % 200 >= 128; }, 2), ", all from row 128 on");
  EXPECT_EQ(pattern([](auto i, auto j) { return i == 200 && j < 16; }, 3),
            ", all in matrix 1 and in the first row and from column 0 to column 15");
  EXPECT_EQ(pattern([](auto, auto j) { return j % 32 == 5; }),
            ", all in one column of every 32, from 5 on");
  EXPECT_EQ(pattern([](auto i, auto j) { return j > i; }), ", all above the diagonal");
  EXPECT_EQ(pattern([](auto i, auto j) { return (i * 7 + j * 13) % 31 == 0; }), "");
}

}  // namespace vclcheck::formula_bound_test
