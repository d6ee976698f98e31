#include "harness/results/nodes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.hpp"
#include "harness/results/caveats.hpp"

namespace vclcheck {
namespace {

struct NodeState {
  std::size_t red = 0;
  bool lacks_a_pass = false;
  bool has_problems = false;
  bool is_incomplete = false;

  /// Empty if it is OK.
  [[nodiscard]] std::string complaint() const {
    if (red > 0) return fmt::format("{} red", red);
    if (has_problems) return "a problem, named above";
    if (is_incomplete) return "incomplete";
    return lacks_a_pass ? "no case passed" : "";
  }
};

}  // namespace

std::string nodes_verdict(const Report& report) {
  std::map<std::string, NodeState> nodes;
  for (const std::string& host : report.hosts()) nodes[host];
  if (nodes.size() < 2) return "";
  for (const Result& result : report.results)
    nodes[report.targets[result.target].host].red += report.counts_as_red(result) ? 1 : 0;
  for (const std::string& host : report.hosts_without_pass()) nodes[host].lacks_a_pass = true;
  const std::vector<Gap> gaps = report.missing();
  for (const Run& run : report.runs) {
    for (const std::string& host : run.machines.empty() ? std::vector{run.host} : run.machines) {
      NodeState& node = nodes[host];
      node.has_problems = node.has_problems || run.had_problems;
      for (const Gap& gap : gaps)
        node.is_incomplete = node.is_incomplete || contains(gap.runs, run.id);
    }
  }
  std::vector<std::string> bad;
  for (const auto& [host, node] : nodes) {
    if (!node.complaint().empty()) bad.push_back(fmt::format("{} ({})", host, node.complaint()));
  }
  const std::string count =
      fmt::format("{} of {} nodes OK", nodes.size() - bad.size(), nodes.size());
  if (!bad.empty()) return fmt::format("{}; not OK: {}", count, fmt::join(bad, ", "));
  if (report.exit_code() == ExitCode::Ok) return count + reservation(report);
  return count + (report.complete ? ", but there is a problem" : ", but results are missing");
}

}  // namespace vclcheck
