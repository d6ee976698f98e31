#include "harness/results/report.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <random>

#include "harness/support/text.hpp"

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

std::string host_name() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return host.data();
}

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

std::set<std::string> Report::hosts() const {
  std::set<std::string> names;
  for (const Run& run : runs) names.insert(run.host);
  for (const Device& device : devices) names.insert(device.host);
  for (const Unusable& entry : unusable) names.insert(entry.host);
  return names;
}

void Report::merge(Report other) {
  std::vector<std::size_t> renumbered;
  for (const Device& device : other.devices) {
    const auto same = std::find_if(devices.begin(), devices.end(), [&](const Device& own) {
      return std::tie(own.host, own.info.id, own.info.driver) ==
             std::tie(device.host, device.info.id, device.info.driver);
    });
    renumbered.push_back(static_cast<std::size_t>(same - devices.begin()));
    if (same == devices.end()) {
      devices.push_back(device);
    } else if (same->info.unchecked.empty()) {
      same->info.unchecked = device.info.unchecked;
    }
  }
  for (Result& result : other.results) {
    result.device = renumbered.at(result.device);
    results.push_back(std::move(result));
  }
  append_new(problems, other.problems);
  append_new(unusable, other.unusable);
  append_new(gaps, other.gaps);
  runs.insert(runs.end(), other.runs.begin(), other.runs.end());
  complete = complete && other.complete;
}

std::string Report::device_label(std::size_t device) const {
  const Device& own = devices.at(device);
  bool many_hosts = false;
  bool many_drivers = false;
  for (const Device& other : devices) {
    many_hosts = many_hosts || other.host != own.host;
    many_drivers =
        many_drivers || (&other != &own && other.host == own.host && other.info.id == own.info.id);
  }
  return own.info.id + (many_hosts ? "@" + own.host : "") +
         (many_drivers ? " (" + own.info.driver + ")" : "");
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
  const bool nothing = std::all_of(results.begin(), results.end(),
                                   [](const Result& r) { return is_unchecked(r.status); });
  return nothing ? ExitCode::NothingChecked : ExitCode::Ok;
}

}  // namespace vclcheck
