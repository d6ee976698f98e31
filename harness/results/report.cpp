#include "harness/results/report.hpp"

#include <fmt/chrono.h>

#include <random>

#include "harness/base/text.hpp"

namespace vclcheck {
namespace {

template <typename Item>
void append_new(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (!contains(items, item)) items.push_back(item);
  }
}

Gap loss_in(const std::vector<Run>& runs, const std::string& message) {
  Gap gap{Gap::Kind::Results, message, {}};
  for (const Run& run : runs) gap.runs.push_back(run.id);
  return gap;
}

}  // namespace

Run Run::begin(std::uint64_t seed) {
  std::random_device entropy;
  return {fmt::format("{:08x}{:08x}", entropy(), entropy()),
          host_name(),
          fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          VCLCHECK_VERSION,
          seed,
          "",
          false};
}

TestedTarget TestedTarget::of(const HostedTarget& target) {
  const Library& own = target.library;
  return {target.device, target.host, own.name, own.setting, own.version};
}

bool TestedTarget::shares_device_with(const TestedTarget& other) const {
  return host == other.host && device.id == other.device.id && device.driver == other.device.driver;
}

std::string TestedTarget::library_option() const {
  return setting.empty() ? library : library + "=" + setting;
}

std::string TestedTarget::library_details() const {
  return setting.empty() ? version : version + ", with " + setting;
}

void Report::add_loss(const std::string& message) {
  gaps.push_back(loss_in(runs, message));
  complete = false;
}

std::vector<Gap> Report::missing() const {
  if (complete || !gaps.empty()) return gaps;
  const std::string which =
      runs.size() == 1 ? fmt::format(" (started {} on {})", runs[0].time, runs[0].host) : "";
  return {loss_in(runs, "the run stopped before its end" + which)};
}

bool Report::has_links() const {
  return std::any_of(runs.begin(), runs.end(),
                     [](const Run& run) { return !run.machines.empty(); });
}

std::set<std::string> Report::hosts() const {
  std::set<std::string> names;
  for (const Run& run : runs) {
    if (run.machines.empty()) names.insert(run.host);
    names.insert(run.machines.begin(), run.machines.end());
  }
  for (const TestedTarget& target : targets) names.insert(target.host);
  for (const AbsentLibrary& entry : absent_libraries) names.insert(entry.host);
  for (const Unusable& entry : unusable) names.insert(entry.host);
  return names;
}

std::set<std::string> Report::hosts_without_pass() const {
  std::set<std::string> names = hosts();
  for (const Result& result : results) {
    if (is_passed(result.status)) names.erase(targets.at(result.target).host);
  }
  for (const Run& run : runs) {
    if (run.shard.empty() || run.shard == "1/1") continue;
    names.erase(run.host);
    for (const std::string& machine : run.machines) names.erase(machine);
  }
  return names;
}

void Report::sort_by_target() {
  std::stable_sort(results.begin(), results.end(),
                   [](const Result& a, const Result& b) { return a.target < b.target; });
}

void Report::merge(Report other) {
  std::vector<std::size_t> renumbered;
  for (const TestedTarget& target : other.targets) {
    const auto same = std::find_if(targets.begin(), targets.end(), [&](const TestedTarget& own) {
      return own.identity() == target.identity();
    });
    renumbered.push_back(static_cast<std::size_t>(same - targets.begin()));
    if (same == targets.end()) {
      targets.push_back(target);
    } else if (same->device.unchecked.empty()) {
      same->device.unchecked = target.device.unchecked;
    }
  }
  for (Result& result : other.results) {
    result.target = renumbered.at(result.target);
    results.push_back(std::move(result));
  }
  append_new(problems, other.problems);
  append_new(unusable, other.unusable);
  append_new(absent_libraries, other.absent_libraries);
  append_new(warnings, other.warnings);
  append_new(gaps, other.gaps);
  runs.insert(runs.end(), other.runs.begin(), other.runs.end());
  complete = complete && other.complete;
}

std::string Report::device_label(std::size_t target) const {
  const TestedTarget& own = targets.at(target);
  bool many_hosts = has_links();
  bool many_drivers = false;
  for (const TestedTarget& other : targets) {
    many_hosts = many_hosts || other.host != own.host;
    many_drivers = many_drivers || (other.host == own.host && other.device.id == own.device.id &&
                                    other.device.driver != own.device.driver);
  }
  return own.device.id + (many_hosts ? "@" + own.host : "") +
         (many_drivers ? " (" + own.device.driver + ")" : "");
}

std::string Report::library_label(std::size_t target) const {
  const TestedTarget& own = targets.at(target);
  const bool many_settings = std::any_of(targets.begin(), targets.end(), [&](auto& other) {
    return other.library == own.library && other.setting != own.setting;
  });
  return many_settings ? own.library_option() : own.library;
}

std::string Report::target_label(std::size_t target) const {
  const TestedTarget& own = targets.at(target);
  const bool many_versions = std::any_of(targets.begin(), targets.end(), [&](auto& other) {
    return other.shares_device_with(own) && other.library_option() == own.library_option() &&
           other.version != own.version;
  });
  return (names_libraries() ? library_label(target) + ":" : "") + device_label(target) +
         (many_versions ? " (" + own.version + ")" : "");
}

bool Report::names_libraries() const {
  return std::any_of(targets.begin(), targets.end(),
                     [](const TestedTarget& target) { return target.library != kDefaultLibrary; });
}

bool Report::counts_as_red(const Result& result) const {
  return is_red(result.status) ||
         (result.status == Status::Xpass &&
          std::any_of(runs.begin(), runs.end(), [](const Run& run) { return run.strict_xpass; }));
}

ExitCode Report::exit_code() const {
  if (!complete || !problems.empty() ||
      std::any_of(results.begin(), results.end(),
                  [&](const Result& r) { return counts_as_red(r); })) {
    return ExitCode::Red;
  }
  // Under CTest, the closing test asks of all tests together that some case passed.
  const auto counts = [&](const Result& r) {
    return is_passed(r.status) || (is_one_test && r.status == Status::Xfail);
  };
  if (std::none_of(results.begin(), results.end(), counts)) return ExitCode::NothingChecked;
  return hosts().size() > 1 && !hosts_without_pass().empty() ? ExitCode::Red : ExitCode::Ok;
}

}  // namespace vclcheck
