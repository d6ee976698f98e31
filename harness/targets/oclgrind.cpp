#include "harness/targets/oclgrind.hpp"

#include <boost/algorithm/string.hpp>

namespace vclcheck {
namespace {

std::optional<Complaint::Kind> kind_of_complaint(const std::string& line) {
  using Kind = Complaint::Kind;
  if (boost::contains(line, " data race at "))
    return boost::starts_with(line, "Write-write") ? Kind::RacingWrites : Kind::RacingRead;
  if (boost::starts_with(line, "Invalid read"))
    return boost::contains(line, " global memory ") ? Kind::InvalidGlobalRead : Kind::Invalid;
  const bool is_invalid = boost::starts_with(line, "Invalid write") ||
                          boost::starts_with(line, "Unaligned address") ||
                          boost::starts_with(line, "Work-group divergence") ||
                          boost::contains(line, "exceeds static array size");
  return is_invalid ? std::optional(Kind::Invalid) : std::nullopt;
}

}  // namespace

Surroundings under_oclgrind(bool finds_races) {
  // Its limits are raised above those of any device whose launches it gets.
  Surroundings simulator{{"oclgrind", "--num-threads", "1", "--local-mem-size", "4194304",
                          "--constant-mem-size", "4194304", "--max-wgsize", "8192",
                          "--global-mem-size", "2147483648"}};
  if (finds_races) simulator.tool.emplace_back("--data-races");
  return simulator;
}

std::optional<Complaint> oclgrind_complaint(const std::string& printed) {
  std::vector<std::string> lines;
  boost::split(lines, printed, boost::is_any_of("\n"));
  std::optional<Complaint> gravest;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::optional<Complaint::Kind> kind = kind_of_complaint(*line);
    if (!kind || (gravest && gravest->kind <= *kind)) continue;
    gravest = {*kind, *line};
    for (auto next = line + 1; next != lines.end() && boost::starts_with(*next, "\t"); ++next) {
      if (boost::starts_with(*next, "\tAt line") && next + 1 != lines.end())
        gravest->text += '\n' + boost::trim_copy(*next) + ' ' + boost::trim_copy(next[1]);
    }
  }
  return gravest;
}

}  // namespace vclcheck
