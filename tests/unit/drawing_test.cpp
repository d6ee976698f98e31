#include "harness/tools/hunt/drawing.hpp"

#include "harness/suite/case_id.hpp"
#include "harness/suite/operation_file.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::drawing_test {

std::vector<Case> drawn(const Operation& operation, std::uint64_t seed, std::size_t count) {
  Random random(seed);
  std::vector<Case> cases;
  for (int attempt = 0; attempt < 20'000 && cases.size() < count; ++attempt) {
    if (std::optional<Case> c = draw_case(operation, random)) cases.push_back(std::move(*c));
  }
  return cases;
}

TEST(Drawing, GivesEveryOperationCasesThatDependOnTheSeedAlone) {
  const auto ids = [](const std::vector<Case>& cases) {
    std::string joined;
    for (const Case& c : cases) joined += parameter_id(c) + " ";
    return joined;
  };
  load_shipped_operations();
  for (const auto& [name, operation] : operations()) {
    if (name == formula::kInline) continue;
    const std::vector<Case> cases = drawn(operation, 1, 5);
    EXPECT_EQ(cases.size(), 5U) << name;
    EXPECT_EQ(ids(cases), ids(drawn(operation, 1, 5)));
    EXPECT_NE(ids(cases), ids(drawn(operation, 2, 5)));
  }
}

TEST(Drawing, FavoursSmallSizesAndReachesEveryChoiceAndTheEdgesOfBlocks) {
  std::multiset<std::size_t> sizes;
  std::set<std::string> kinds;
  for (const Case& c : drawn(operation_named("reduce"), 1, 1000)) {
    sizes.insert(c.parameters.count("n"));
    kinds.insert(c.parameters.text("kind"));
  }
  EXPECT_EQ(kinds.size(), 4U);
  EXPECT_GT(std::distance(sizes.begin(), sizes.upper_bound(8)), 400);
  for (const std::size_t size : {0U, 1U, 31U, 32U, 33U, 127U, 128U, 129U})
    EXPECT_GT(sizes.count(size), 0U) << size;
}

}  // namespace vclcheck::drawing_test
