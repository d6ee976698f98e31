#include "harness/results/report.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <random>

#include "harness/support/text.hpp"

namespace vclcheck {

Run Run::begin(std::uint64_t seed) {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::random_device entropy;
  return {fmt::format("{:08x}{:08x}", entropy(), entropy()),
          host.data(),
          fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          VCLCHECK_VERSION,
          seed,
          "",
          false};
}

void Report::merge(Report other) {
  std::vector<std::size_t> renumbered;
  for (const Device& device : other.devices) {
    const auto same = std::find_if(devices.begin(), devices.end(), [&](const Device& own) {
      return std::tie(own.host, own.info.id, own.info.driver) ==
             std::tie(device.host, device.info.id, device.info.driver);
    });
    renumbered.push_back(static_cast<std::size_t>(same - devices.begin()));
    if (same == devices.end()) devices.push_back(device);
  }
  for (Result& result : other.results) {
    result.device = renumbered.at(result.device);
    results.push_back(std::move(result));
  }
  for (const std::string& problem : other.problems) {
    if (!contains(problems, problem)) problems.push_back(problem);
  }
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
