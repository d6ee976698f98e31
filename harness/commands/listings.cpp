// `devices` and `list`.

#include "harness/commands/commands.hpp"
#include "harness/results/caveats.hpp"
#include "harness/results/result_json.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"

namespace vclcheck {

ExitCode list_devices(const Options& options) {
  options.reports.check_writable({});
  const Discovery found = discover_devices(options.devices);
  const Report report = report_of(found);
  Json json{{"format", kResultFormat},
            {"devices", Json::array()},
            {"absent", found.absences},
            {"problems", report.problems}};
  json.update(json_of_caveats(report));
  json.erase("caveats");  // They speak of a run.
  std::vector<std::vector<std::string>> rows{{"id", "name", "vendor", "driver", "fp64", "memory"}};
  for (const DeviceInfo& d : found.devices) {
    rows.push_back({d.id, d.name, d.vendor, d.driver, d.fp64 ? "yes" : "no",
                    fmt::format("{:.1f} GiB", static_cast<double>(d.memory_bytes) / (1U << 30U))});
  }
  for (const Device& device : report.devices) json["devices"].push_back(json_of(device));
  if (!found.devices.empty()) say("{}", aligned(rows, 5));
  for (const auto& [backend, why] : found.absences) say("{}: no device: {}\n", backend, why);
  for (const Caveat& caveat : caveats_of(report))
    say("{}\n",
        caveat.kind == Caveat::Kind::OnlyCpus ? "only CPU devices were found" : caveat.text);
  for (const std::string& problem : report.problems) say("PROBLEM: {}\n", problem);
  if (!options.reports.json.empty()) write_file(options.reports.json, json_text(json, 1) + '\n');
  if (!found.problems.empty()) return ExitCode::Red;
  return found.devices.empty() ? ExitCode::NothingChecked : ExitCode::Ok;
}

ExitCode list_cases(const Options& options) {
  std::string text;
  for (const NamedCase& named : select_cases(options.cases).cases) text += named.id + '\n';
  say("{}", text);
  return ExitCode::Ok;
}

}  // namespace vclcheck
