// `devices` and `list`.

#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/base/installation.hpp"
#include "harness/results/caveats.hpp"
#include "harness/results/result_json.hpp"
#include "harness/tools/commands.hpp"

namespace vclcheck {
namespace {

std::string targets_table(const Report& report, bool names_hosts) {
  const bool names_libraries = report.names_libraries();
  std::vector<std::vector<std::string>> rows{{"id", "name", "vendor", "driver", "fp64", "memory"}};
  if (names_libraries) rows[0].insert(rows[0].begin() + 1, {"library", "version"});
  for (std::size_t i = 0; i < report.targets.size(); ++i) {
    const DeviceInfo& d = report.targets[i].device;
    rows.push_back({d.id + (names_hosts ? "@" + report.targets[i].host : ""), d.name, d.vendor,
                    d.driver, d.fp64 ? "yes" : "no",
                    fmt::format("{:.1f} GiB", static_cast<double>(d.memory_bytes) / (1U << 30U))});
    if (!names_libraries) continue;
    rows.back().insert(rows.back().begin() + 1,
                       {report.library_label(i), report.targets[i].version});
  }
  return report.targets.empty() ? "" : aligned(rows, rows[0].size() - 1);
}

}  // namespace

ExitCode list_devices(const DevicesOptions& options) {
  const Discovery found = discover_for(options.targets, options.reports, {});
  Report report = report_of(found);
  Json json{{"format", kResultFormat},
            {"devices", json_of_targets(report)},
            {"absent", Json::object()},
            {"problems", report.problems}};
  json.update(json_of_caveats(report));
  json.erase("caveats");  // They speak of a run.
  say("{}", targets_table(report, !found.hosts.empty()));
  for (const Absence& absence : found.absences) {
    say("{}\n", absence.text());
    json["absent"][absence.subject()] = absence.why;
  }
  for (const AbsentLibrary& absent : std::exchange(report.absent_libraries, {})) {
    if (!json["absent"].contains(absent.library))
      say("{}: no device: {}\n", absent.library, absent.message);
  }
  json["idle"] = Json::array();
  for (const Unusable& driver : found.idle) {
    say("{}{}: idle: {}\n", driver.backend, found.hosts.empty() ? "" : "@" + driver.host,
        driver.message);
    json["idle"].push_back({{"backend", driver.backend}, {"message", driver.message}});
  }
  for (const Caveat& caveat : caveats_of(report))
    say("{}\n",
        caveat.kind == Caveat::Kind::OnlyCpus ? "only CPU devices were found" : caveat.text);
  for (const std::string& problem : report.problems) say("PROBLEM: {}\n", problem);
  if (!options.reports.json.empty()) write_file(options.reports.json, json_text(json, 1) + '\n');
  if (!report.problems.empty()) return ExitCode::Red;
  return found.targets.empty() ? ExitCode::NothingChecked : ExitCode::Ok;
}

ExitCode list_cases(const ListOptions& options) {
  CaseSelection selection = options.cases;
  if (options.fingerprints && selection.paths.empty()) selection.paths = {installation::cases()};
  std::string text;
  const CaseTable* last = nullptr;
  for (const NamedCase& named : select_cases(selection).cases) {
    const CaseTable& table = *named.table;
    if (!options.fingerprints) {
      text += named.id + '\n';
    } else if (std::exchange(last, &table) != &table) {
      text += fmt::format("{} {}/{}\n", table.fingerprint, table.file.id, table.name);
    }
  }
  say("{}", text);
  return ExitCode::Ok;
}

}  // namespace vclcheck
