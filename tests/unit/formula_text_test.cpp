// Reading formulas: their syntax, their shapes and their limits.

#include "harness/suite/case_id.hpp"
#include "harness/suite/operation_file.hpp"
#include "tests/unit/judging.hpp"

namespace vclcheck::formula_text_test {

std::string refusal_of(const std::string& formula,
                       const std::string& operands = "x = ['m', 'n'], y = ['n']") {
  return complaint_of([&] {
    parse_operation("operands = { " + operands + " }\nformula = '''\n" + formula + "\n'''\n",
                    "f.op.toml");
  });
}

std::string shapes_for(const std::string& formula, const std::string& keys) {
  const std::string summary = case_of("formula = '" + formula + "'\n" + keys).operation->summary;
  return summary.substr(summary.find(' ') + 1);
}

TEST(FormulaText, FollowsPythonsPrecedence) {
  const std::vector<std::pair<std::string, double>> examples{
      {"-x ** 2", -9},
      {"2 ** -x", 0.125},
      {"2 ** x ** 2", 512},
      {"x - 1 - 1", 1},
      {"12 / x * 2", 8},
      {"1 + x * 2 > 6", 1},
      {"np.abs(-x).sum(axis=0) * x.shape[-1]", 3},
      {"t = x; t *= 2; t - .5e1", 1},
      {"(x +\n 1) # one\n", 4},
      {"x \\\r\n\t+ 1\r\n", 4}};
  for (const auto& [formula, value] : examples) {
    const Problem problem = prepare(case_of("x = [3]\nformula = '''" + formula + "'''"), 1);
    EXPECT_EQ(problem.checks.front().reference(0, 0), value) << formula;
  }
}

TEST(FormulaText, AMistakeIsNamedWithItsLineAndColumn) {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"t = sum(x, axis=-1)\nx / t * y",
       ":4: formula: column 3: the shapes [m, n] and [m] do not broadcast"},
      {"y @ x", ":3: formula: column 3: the shapes [n] and [m, n] do not fit, as n meets m"},
      {"inv(x) + y", "column 1: this needs a square matrix, but the shape is [m, n]"},
      {"sum(x, axis=2) + y", "the shape [m, n] has no axis 2"},
      {"x * yy", "column 5: 'yy' is no operand, scalar or size; did you mean 'y'?"},
      {"x + sqr(y)", "unknown function 'sqr'; did you mean 'sqrt'?"},
      {"mean(x, keepdim=True) + y", "did you mean 'keepdims'?"},
      {"max(x, y)", "for two values, use maximum"},
      {"x ^ y", "a power is written as x ** 2"},
      {"x \u2212 y", "column 3: this is no plain ASCII character"},
      {"(x + y", "expected ')', but the line ends"},
      {"2x + y", "found '2x'"},
      {"x + 1e999 * y", "a number that a double can hold"},
      {"0 < x < y", "cannot be chained"},
      {"(x > 0) + (y > 0)", "these are truth values"},
      {"x * x\nx + y", ":3: formula: column 1: this line's value is lost"},
      {"y = x + y", "the last line overwrites y, which is [n]"},
      {"x[0] + y", "no indices or slices"},
      {"x + __import__(y).system", "unknown function '__import__'"},
      {"x * x", ":1: operands.y: is not used in the formula"}};
  for (const auto& [formula, message] : examples)
    EXPECT_THAT(refusal_of(formula), HasSubstr(message));
  EXPECT_THAT(refusal_of("sum(x, axis=0)", "x = ['b', 'm', 'n']"),
              HasSubstr("mixes the entries of the batch [b, m, n]"));
  EXPECT_THAT(refusal_of("view", "view = ['n']"), HasSubstr("'view' has another meaning"));
  EXPECT_THAT(complaint_of(
                  [] { case_of("formula = 'a @ b'\na = [[1, 2]]\nb = [[1, 2], [3, 4], [5, 6]]"); }),
              HasSubstr("f.toml:3: formula: column 3: the shapes [1, 2] and [3, 2] do not fit"));
}

TEST(FormulaText, WhatIsPastALimitIsRefused) {
  EXPECT_THAT(refusal_of(std::string(9000, ' ') + "x + y"), HasSubstr("8192 characters"));
  EXPECT_THAT(refusal_of(std::string(4000, '(') + "x + y"), HasSubstr("nested too deeply"));
  EXPECT_THAT(refusal_of(std::string(4000, '-') + "x + y"), HasSubstr("nested too deeply"));
  std::string sum = "x";
  for (int term = 0; term < 600; ++term) sum += "+y";
  EXPECT_THAT(refusal_of(sum), HasSubstr("512 terms"));
  EXPECT_THAT(complaint_of([] {
                case_of("formula = 'sum(a @ a.T)'\nm = 100000\nn = 2\na = { gen = 'uniform' }");
              }),
              HasSubstr("column 7: this value is 100000x100000; the limits are"));
}

TEST(FormulaText, GeneratedOperandsGetTheUsualShapes) {
  const auto generated = [](const std::string& names) {
    std::string keys = "n = 3\n";
    for (const char name : names) keys += std::string(1, name) + " = { gen = 'uniform' }\n";
    return keys;
  };
  EXPECT_EQ(shapes_for("a @ inv(a)", generated("a")), "a [n, n]");
  EXPECT_EQ(shapes_for("a @ b + c", generated("abc")), "a [m, k], b [k, n], c [m, n]");
  EXPECT_EQ(shapes_for("w @ x + y", generated("wxy")), "w [m, n], x [n], y [m]");
  EXPECT_EQ(shapes_for("x * w", generated("wx")), "x [n], w [n]");
  EXPECT_EQ(shapes_for("x * w", "m = 2\n" + generated("wx")), "x [m, n], w [n]");
  EXPECT_EQ(shapes_for("q @ k.T", generated("qk")), "q [m, k2], k [n, k2]");
  EXPECT_EQ(shapes_for("x * w", "operands = { w = ['m', 1] }\n" + generated("wx")),
            "x [n], w [m, 1]");
}

TEST(FormulaText, SizesAndScalarsSweepAndADefaultStaysOutOfTheId) {
  const std::vector<NamedCase> cases = cases_of(
      "formula = 'x * gain / d'\noperands = { x = ['d'] }\nscalars = { gain = 0.1 }\ntype = "
      "'f32'\nd = [2, 3]\ngain = [0.1, 2]\nx = { gen = 'uniform' }");
  ASSERT_EQ(cases.size(), 4U);
  EXPECT_EQ(cases.front().id, "f/c/f32.d2.x-uniform");
  EXPECT_EQ(cases.back().id, "f/c/f32.d3.gain2.x-uniform");
}

TEST(FormulaText, ADamagedFormulaIsComputedOrRefused) {
  const std::string whole =
      "t = tril(x.T @ x, -1) ** 2; where(t > y, solve(t, y), mean(exp(-x), axis=0)) / 3.5";
  Random random(1);
  std::size_t computed = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string body = "m = 2\nn = 3\nx = { gen = 'uniform' }\ny = [1, 2, 3]\nformula = '''" +
                             damaged(whole, random) + "'''";
    computed += complaint_of([&] { prepare(case_of(body), 1); }) == "accepted" ? 1 : 0;
  }
  EXPECT_GT(computed, 30U);
}

}  // namespace vclcheck::formula_text_test
