#include <fmt/format.h>

#include "harness/base/errors.hpp"
#include "harness/targets/own/entries.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::own_files_test {

std::int64_t value_with_n(const std::string& text, std::int64_t n) {
  const Value value = Expression(text).value([&](const std::string&) { return n; });
  return std::holds_alternative<double>(value) ? -1 : std::get<std::int64_t>(value);
}

TEST(Expression, FollowsC) {
  EXPECT_EQ(value_with_n("(n + 3) / 4", 9), 3);
  EXPECT_EQ(value_with_n("n - 2 - 3 * 2 % 4", 9), 5);
  EXPECT_THROW(value_with_n("1 / (n - 9)", 9), std::domain_error);
  EXPECT_THROW(value_with_n("n * n * n", INT32_MAX), std::domain_error);
  for (const char* text : {"", "n +", "(n", "n)", "n n", "1.5.", "f33(n)", "min(n)", "2n", "n ^ 2"})
    EXPECT_THROW(Expression{text}, std::invalid_argument) << text;
}

std::pair<std::string, std::int64_t> drawn_expression(Random& random, int depth) {
  if (depth == 0) return random.below(2) == 0 ? std::pair("n", 7) : std::pair("3", 3);
  const auto [left, x] = drawn_expression(random, depth - 1);
  const auto [right, y] = drawn_expression(random, depth - 1);
  const std::size_t pick = random.below(y == 0 ? 3 : 4);
  const std::array<std::int64_t, 4> results{x + y, x - y, x * y, y == 0 ? 0 : x / y};
  return {fmt::format("({}{}{})", left, "+-*/"[pick], right), results.at(pick)};
}

TEST(Expression, DrawnOnesHaveTheirValueAndDamagedOnesOnlyThrow) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto [text, value] = drawn_expression(random, 3);
    ASSERT_EQ(value_with_n(text, 7), value) << text;
    try {
      value_with_n(damaged(text, random), 7);
    } catch (const std::invalid_argument&) {  // Refusals.
    } catch (const std::domain_error&) {
    }
  }
}

constexpr const char* kProduct = R"(name = "mine"
[[kernel]]
op = "gemm"
type = "f32"
source = "product.cl"
entry = "product"
global = ["n", "m"]
)";
constexpr const char* kArguments = "args = ['m', 'n', 'k', 'a', 'b', 'result']\n";

own::Library library_of(const std::string& content) {
  return own::parse_library(content, VCLCHECK_CASES "/../examples/gemm/mine.library.toml");
}

TEST(LibraryFile, ErrorsNameTheLineAndTheKey) {
  const std::string good = std::string(kProduct) + kArguments;
  for (const auto& [content, pattern] : std::vector<std::pair<std::string, std::string>>{
           {kProduct, ":2: args: is missing"},
           {kProduct + std::string("args = ['n',\n'reslt']"), ":9: args: .*did you mean 'result'"},
           {good + "local = [8]", ":9: local: must have as many"},
           {good + "local = [0, 8]", ":9: local: must be at least 1"},
           {good + "local = ['(n', 8]", ":9: local: .*ends too early"},
           {good + "optons = ''", ":9: optons: .*did you mean 'options'"},
           {good + "options = '-DN={order}'", ":9: options: gemm has no 'order'"},
           {good + "where = { k = { multiple = 4 } }", ":9: where.k.multiple: "},
           {good + "where = { k = { min = 5, max = 4 } }", ":9: where.k: its min is over"},
           {good + "layout = 'column'", ":9: layout: "},
           {"[[program]]\nop = 'inverse'\ntype = 'f64'\ncommand = 'python3 x.py'",
            ":4: command: .*no shell"},
           {"[[program]]\nop = 'inverse'\ntype = 'i32'\ncommand = ['x']", ":3: type: "},
           {"name = 'mine'", ":1: holds no"}}) {
    EXPECT_THAT([&text = content] { library_of(text); },
                testing::ThrowsMessage<InputError>(testing::ContainsRegex(pattern)));
  }
}

TEST(LibraryFile, ADamagedFileIsRefusedOrRead) {
  Random random(3);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    try {
      ASSERT_EQ(library_of(damaged(std::string(kProduct) + kArguments, random)).entries.size(), 1U);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(LibraryFile, ACaseFitsOnlyIfTheKernelReceivesAllThatItNeeds) {
  const own::Library library =
      library_of(kProduct + std::string(kArguments) + "where = { k = { multiple_of = 4 } }");
  const auto lack = [&](const std::string& keys) {
    return own::route_in(
               library.name, {&library.entries.front()},
               case_of("op = 'gemm'\nn = 4\na = { gen = 'uniform' }\nb = { gen = 'uniform' }\n" +
                       keys))
        .lack;
  };
  EXPECT_EQ(lack("type = 'f32'\nm = 3\nlayout = 'col'"), "");
  for (const char* key : {"alpha = 2", "trans_b = true", "k = 5", "batch = 2", "view = 'range'"})
    EXPECT_THAT(lack(std::string("type = 'f32'\n") + key),
                HasSubstr(std::string(key).substr(0, std::string(key).find(' '))));
  EXPECT_EQ(lack("type = 'f64'"), "mine has no gemm in f64");
}

}  // namespace vclcheck::own_files_test
