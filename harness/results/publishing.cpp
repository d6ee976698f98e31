#include "harness/results/publishing.hpp"

#include "harness/base/private_text.hpp"
#include "harness/results/result_json.hpp"

namespace vclcheck {
namespace {

/// Cleans the texts of one report.
struct Censor {
  std::string host;  ///< Empty where hosts keep their names.

  void operator()(std::string& text) const { text = without_host(without_paths(text), host); }
  void forget(std::string& name) const {
    if (name == host) name = "this machine";
  }

  void operator()(TestedTarget& target, std::size_t kept_folders) const {
    forget(target.host);
    target.setting = without_paths(target.setting, {".", kept_folders});
    // These never name the host, though a host may be named after them, as "debian" is.
    DeviceInfo& device = target.device;
    for (std::string* text : {&target.version, &device.name, &device.driver, &device.unchecked})
      *text = without_paths(*text);
  }

  void operator()(Result& result) const {
    (*this)(result.reason);
    (*this)(result.diagnosis.output);
    // With the folder of its run.
    result.diagnosis.reproducer = without_paths(result.diagnosis.reproducer, {".", 1});
    result.diagnosis.command = without_paths(result.diagnosis.command);
    // The program, perhaps in quotes, is left to the reader's search path.
    if (const std::size_t at = result.diagnosis.command.find(kElidedFolders); at <= 1)
      result.diagnosis.command.erase(at, kElidedFolders.size());
  }
};

Censor censor_for(const Report& report) {
  const std::set<std::string> hosts = report.hosts();
  // A linked machine keeps the name that its user gave it, and the one that only judged needs none.
  if (report.has_links())
    return {hosts.count(report.runs.front().host) == 0 ? report.runs.front().host : ""};
  return {hosts.size() == 1 ? *hosts.begin() : ""};
}

std::size_t folders_that_tell_apart(const std::vector<TestedTarget>& targets) {
  std::set<std::string> settings;
  std::size_t longest = 0;
  for (const TestedTarget& target : targets) {
    settings.insert(target.setting);
    longest = std::max(longest, target.setting.size());
  }
  std::size_t kept = 0;
  for (; kept < longest; ++kept) {
    std::set<std::string> shown;
    for (const std::string& setting : settings) shown.insert(without_paths(setting, {".", kept}));
    if (shown.size() == settings.size()) break;
  }
  return kept;
}

}  // namespace

std::string published(const std::string& text, const std::string& host) {
  return without_host(without_host(without_paths(text), host_name()), host);
}

TestedTarget published(TestedTarget target) {
  Censor{target.host}(target, 0);
  return target;
}

Json published_json(const TestedTarget& target) {
  Json json = json_of(published(target));
  json.erase("host");
  return json;
}

Report published(Report report) {
  const Censor censor = censor_for(report);
  const std::size_t kept_folders = folders_that_tell_apart(report.targets);
  report.gaps = report.missing();
  for (Gap& gap : report.gaps) censor(gap.message);
  for (Run& run : report.runs) {
    censor.forget(run.host);
    for (std::string& library : run.libraries) library = without_paths(library);
  }
  for (TestedTarget& target : report.targets) censor(target, kept_folders);
  for (Result& result : report.results) censor(result);
  for (std::string& problem : report.problems) censor(problem);
  for (std::string& warning : report.warnings) censor(warning);
  for (Unusable& entry : report.unusable) {
    censor.forget(entry.host);
    censor(entry.message);
  }
  for (AbsentLibrary& entry : report.absent_libraries) {
    censor.forget(entry.host);
    censor(entry.library);
    censor(entry.message);
  }
  return report;
}

Change published(Change change, const Report& report) {
  censor_for(report)(change.detail);
  change.device = without_paths(change.device, {".", folders_that_tell_apart(report.targets)});
  return change;
}

}  // namespace vclcheck
