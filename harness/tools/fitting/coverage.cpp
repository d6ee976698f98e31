#include "harness/tools/fitting/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>

namespace vclcheck {

void Coverage::add(const NamedCase& named, const BoundTarget& target, const Result& result) {
  if (target.binding->own_operations().empty()) return;
  const Case& c = named.content;
  const Route route = target.binding->route(c);
  if (route.is_ruled_out)
    ++ruled_out_[target.name()]
                [boost::erase_first_copy(route.lack, target.library.name + " has no ")];
  if (result.status != Status::Pass) return;
  Tally& tally = by_code_[fmt::format("{}: {}, as {}", target.name(), route.title, result.op)];
  ++tally.passed;
  tally.fitted += named.is_fitted ? 1 : 0;
  tally.types.insert(result.type);
  tally.is_kernel = route.is_kernel;
  if (!result.sanitizer.empty()) ++tally.by_sanitizer[result.sanitizer];
  std::multiset<std::size_t> sizes;
  for (const std::string& name : size_names(c)) {
    tally.sizes[name].insert(c.parameters.count(name));
    if (name != "batch") sizes.insert(c.parameters.count(name));
  }
  if (sizes.size() > 1 && std::adjacent_find(sizes.begin(), sizes.end()) == sizes.end())
    ++tally.unlike_sizes;
  for (const Slot& slot : slots_with_result(c)) {
    const Extent extent = slot.shape.extent(c.parameters);
    const bool is_past =
        slot.sparse ? extent.rows > std::size_t{1} << 22U : extent.count() > std::size_t{1} << 24U;
    tally.is_past_24_bits = tally.is_past_24_bits || is_past;
  }
  tally.is_past_31_bits = tally.is_past_31_bits || (c.parameters.has(kPastBytes) &&
                                                    c.parameters.count(kPastBytes) >> 31U != 0);
}

std::string Coverage::Tally::text() const {
  std::vector<std::string> ranges;
  for (const auto& [name, all] : sizes) {
    if (all.size() > 1) {
      ranges.push_back(fmt::format("{} from {} to {}", name, *all.begin(), *all.rbegin()));
    } else if (name != "batch") {
      ranges.push_back(fmt::format("only {} = {}", name, *all.begin()));
    }
  }
  std::string text = fmt::format("  {} passed in {}, with {}\n", passed, fmt::join(types, ", "),
                                 fmt::join(ranges, ", "));
  std::vector<std::string> parts;
  if (sizes.size() > 1 + sizes.count("batch"))
    parts.push_back(fmt::format("{} have sizes that all differ", unlike_sizes));
  if (fitted > 0) parts.push_back(fmt::format("{} were made to fit", fitted));
  for (const auto& [tool, count] : by_sanitizer)
    parts.push_back(fmt::format("{} also ran under {}", count, tool));
  if (!parts.empty()) text += fmt::format("  {}\n", fmt::join(parts, "; "));
  if (!is_kernel) return text;
  return text + fmt::format("  past 2^24 elements: {}; past 2^31 bytes: {}\n",
                            is_past_24_bits || is_past_31_bits ? "checked" : "not checked",
                            is_past_31_bits ? "checked" : "not checked");
}

std::string Coverage::text() const {
  std::string text;
  for (const auto& [code, tally] : by_code_) text += fmt::format("{}\n{}", code, tally.text());
  for (const auto& [target, reasons] : ruled_out_) {
    std::vector<std::string> parts;
    for (const auto& [reason, count] : reasons)
      parts.push_back(fmt::format("{} {}", count, reason));
    text += fmt::format("{}: `where` ruled out {}\n", target, fmt::join(parts, "; "));
  }
  return text.empty() ? text : "\nCovered\n" + text;
}

}  // namespace vclcheck
