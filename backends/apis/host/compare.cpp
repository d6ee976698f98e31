#include "backends/apis/host/compare.hpp"

#include <algorithm>
#include <cstring>

#include "protocol/ops/soak.hpp"

namespace vclcheck::host {

void compare(const BitComparison<std::byte*>& comparison) {
  auto* const actual = reinterpret_cast<std::uint32_t*>(comparison.actual);
  const auto* const expected = reinterpret_cast<const std::uint32_t*>(comparison.expected);
  auto& finding = reinterpret_cast<contract::SoakFinding*>(comparison.findings)[comparison.index];
  if (std::memcmp(actual, expected, comparison.words * sizeof *actual) != 0) {
    for (std::uint32_t i = 0; i < comparison.words; ++i) {
      if (actual[i] != expected[i] && finding.differing++ == 0)
        finding = {1, i, actual[i], expected[i], 0};
    }
  }
  std::fill_n(actual, comparison.words, contract::kSoakPoison);
  finding.has_run = 1;
}

}  // namespace vclcheck::host
