#include "harness/results/caveats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>

#include "harness/base/text.hpp"

namespace vclcheck {
namespace {

/// For each host on which a device ran, whether one of them is no CPU.
std::map<std::string, bool> gpu_ran_by_host(const Report& report) {
  // A journal's first line has no results yet, and tells what is about to run.
  std::vector<bool> ran(report.targets.size(), report.results.empty());
  for (const Result& result : report.results) {
    if (result.status != Status::Skip) ran[result.target] = true;
  }
  std::map<std::string, bool> by_host;
  for (std::size_t i = 0; i < ran.size(); ++i) {
    if (!ran[i]) continue;
    bool& gpu_ran = by_host[report.targets[i].host];
    gpu_ran = gpu_ran || !report.targets[i].device.is_cpu;
  }
  return by_host;
}

/// Empty unless there is a host on which only CPUs ran.
std::string only_cpus_text(const Report& report) {
  if (only_cpus_ran(report)) return "only CPU devices ran";
  std::vector<std::string> hosts;
  for (const auto& [host, gpu_ran] : gpu_ran_by_host(report)) {
    if (!gpu_ran) hosts.push_back(host);
  }
  if (hosts.empty() || report.is_one_test) return "";
  return fmt::format("on {}, only CPU devices ran", fmt::join(hosts, ", "));
}

/// An entry that is a problem is named there, but without its host.
template <typename Entry>
void add_entries(const std::vector<Entry>& entries, Caveat::Kind kind, const Report& report,
                 std::vector<Caveat>& caveats) {
  const bool many_hosts = report.hosts().size() > 1 || report.has_links();
  for (const Entry& entry : entries) {
    const auto names_it = [&](auto& problem) { return boost::starts_with(problem, entry.text()); };
    if (many_hosts || std::none_of(report.problems.begin(), report.problems.end(), names_it))
      caveats.push_back({kind, entry.text(many_hosts ? "@" + entry.host : "")});
  }
}

/// For each target, what of its hardware was left out; empty if nothing was.
std::vector<std::string> unchecked_parts(const Report& report) {
  std::vector<std::string> parts;
  parts.reserve(report.targets.size());
  for (const TestedTarget& target : report.targets) parts.push_back(target.device.unchecked);
  for (const Result& result : report.results) {
    const std::uint64_t memory = report.targets[result.target].device.memory_bytes;
    // A display needs less than this.
    if (!result.soak || result.soak->occupied_bytes <= memory / 4) continue;
    parts[result.target] =
        fmt::format("{} of its {} of memory were not free, and so were not soaked",
                    bytes_text(static_cast<double>(result.soak->occupied_bytes)),
                    bytes_text(static_cast<double>(memory)));
    if (const std::string& more = report.targets[result.target].device.unchecked; !more.empty())
      parts[result.target] += "; " + more;
  }
  for (const Result& result : report.results) {
    std::string& part = parts[result.target];
    if (part.find(result.unchecked) == std::string::npos)
      part += (part.empty() ? "" : "; ") + result.unchecked;
  }
  return parts;
}

}  // namespace

std::string unchecked_text(const std::string& device, const std::string& message) {
  return device + ": partly checked: " + message;
}

bool only_cpus_ran(const Report& report) {
  const std::map<std::string, bool> by_host = gpu_ran_by_host(report);
  return !report.is_one_test && !by_host.empty() &&
         std::none_of(by_host.begin(), by_host.end(), [](const auto& host) { return host.second; });
}

std::vector<Caveat> caveats_of(const Report& report) {
  std::vector<Caveat> caveats;
  add_entries(report.unusable, Caveat::Kind::Unusable, report, caveats);
  const std::vector<std::string> parts = unchecked_parts(report);
  std::set<std::pair<std::string, std::string>> named;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].empty() || !named.emplace(report.device_label(i), parts[i]).second) continue;
    caveats.push_back({Caveat::Kind::Unchecked, unchecked_text(report.device_label(i), parts[i])});
  }
  add_entries(report.absent_libraries, Caveat::Kind::AbsentLibrary, report, caveats);
  for (const std::string& warning : report.warnings)
    caveats.push_back({Caveat::Kind::DoubtfulFile, warning});
  if (const std::string text = only_cpus_text(report); !text.empty())
    caveats.push_back({Caveat::Kind::OnlyCpus, text});
  return caveats;
}

std::string reservation(const Report& report) {
  const std::vector<Caveat> caveats = caveats_of(report);
  std::vector<std::string> parts;
  const auto add_count = [&](Caveat::Kind kind, const char* one, const char* many) {
    const auto count = std::count_if(caveats.begin(), caveats.end(),
                                     [&](const Caveat& caveat) { return caveat.kind == kind; });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
  };
  add_count(Caveat::Kind::Unusable, "driver or card is unusable", "drivers or cards are unusable");
  add_count(Caveat::Kind::Unchecked, "device is only partly checked",
            "devices are only partly checked");
  add_count(Caveat::Kind::AbsentLibrary, "library did not run", "libraries did not run");
  add_count(Caveat::Kind::DoubtfulFile, "doubt about a file remains", "doubts about files remain");
  if (caveats.empty()) return "";
  if (caveats.back().kind == Caveat::Kind::OnlyCpus) parts.push_back(caveats.back().text);
  return fmt::format(", but {}", fmt::join(parts, ", and "));
}

}  // namespace vclcheck
