#include "harness/suite/known_issues.hpp"

#include <fmt/format.h>

#include "harness/libraries/catalogue.hpp"
#include "harness/suite/region.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/text.hpp"
#include "protocol/device_id.hpp"
#include "reference/cases/parameter.hpp"

namespace vclcheck {
namespace {

KnownIssue issue_from(const TomlFile& file, const toml::table& table) {
  file.allow_only(table,
                  {"case", "backend", "device", "driver", "library", "version", "setting", "status",
                   "run", "reason", "link", "op", "type", "where", "example", "blame"});
  for (const auto& [key, node] : table) {
    if (one_or_many(node).empty()) file.refuse(node, std::string(key.str()), "is an empty list");
  }
  KnownIssue issue{file.texts(table, "case"),     file.texts(table, "backend"),
                   file.texts(table, "device"),   file.texts(table, "driver"),
                   file.texts(table, "library"),  file.texts(table, "version"),
                   file.texts(table, "setting"),  {},
                   file.flag(table, "run", true), file.text(table, "reason")};
  if (issue.cases.empty() && !table.contains("op")) file.refuse(table, "case", "is missing");
  issue.region = std::make_shared<const Region>(file, table);
  issue.examples = file.texts(table, "example");
  const std::string blame = table.contains("blame") ? file.text(table, "blame") : "library";
  issue.blames_driver = blame == "driver";
  if (blame != "library" && !issue.blames_driver)
    file.refuse(*table.get("blame"), "blame", "must be library or driver");
  if (!issue.run && issue.region->asks_about_inputs())
    file.refuse(*table.get("run"), "run",
                "is decided before there are inputs, so `where` cannot ask about them");
  // What is wrong in one library must not excuse another, and older files name none.
  if (issue.libraries.empty()) issue.libraries = {std::string(kDefaultLibrary)};
  if (table.contains("link")) issue.reason += " (" + file.text(table, "link") + ")";
  for (const std::string& backend : issue.backends) {
    if (std::none_of(kBackends.begin(), kBackends.end(),
                     [&](auto name) { return glob_matches(backend, name); })) {
      file.refuse(*table.get("backend"), "backend",
                  fmt::format("unknown backend '{}'{}", backend,
                              suggestion(backend, {kBackends.begin(), kBackends.end()})));
    }
  }
  for (const std::string& name : file.texts(table, "status")) {
    const std::optional<Status> status = status_named(name);
    if (!status || !is_red(*status)) {
      file.refuse(*table.get("status"), "status", "must be fail, error, crash, timeout or flaky");
    }
    issue.statuses.push_back(*status);
  }
  if (issue.run && issue.statuses.empty())
    file.refuse(table, "status", "is missing; give one, or run = false");
  return issue;
}

}  // namespace

bool device_matches(const std::vector<std::string>& globs, const DeviceInfo& device) {
  return any_glob_matches(globs, device.id) || any_glob_matches(globs, device.name);
}

Expectation::Expectation(const std::vector<KnownIssue>& issues, const std::string& case_id,
                         const Subject& subject, const Target& target) {
  const auto& [library, device] = target;
  for (const KnownIssue& issue : issues) {
    if (any_glob_matches(issue.cases, case_id) &&
        any_glob_matches(issue.backends, device.backend) && device_matches(issue.devices, device) &&
        any_glob_matches(issue.drivers, device.driver) &&
        any_glob_matches(issue.libraries, library.name) &&
        any_glob_matches(issue.versions, library.version) &&
        any_glob_matches(issue.settings, library.setting) && issue.region->contains(subject)) {
      entries_.push_back(&issue);
      const bool is_example = !issue.examples.empty() && any_glob_matches(issue.examples, case_id);
      if (predicting_ == nullptr && (!issue.cases.empty() || is_example)) predicting_ = &issue;
    }
  }
}

const KnownIssue* Expectation::forbidding() const {
  const auto found =
      std::find_if(entries_.begin(), entries_.end(), [](auto* entry) { return !entry->run; });
  return found == entries_.end() ? nullptr : *found;
}

const KnownIssue* Expectation::explaining(Status status) const {
  const auto found = std::find_if(entries_.begin(), entries_.end(),
                                  [&](auto* entry) { return contains(entry->statuses, status); });
  return found == entries_.end() ? nullptr : *found;
}

const KnownIssue* Expectation::blaming_library() const {
  const auto found = std::find_if(entries_.begin(), entries_.end(),
                                  [](auto* entry) { return !entry->blames_driver; });
  return found == entries_.end() ? nullptr : *found;
}

std::string finding_for(const std::vector<KnownIssue>& findings, const std::string& case_id,
                        const Subject& subject, const Target& target, Status status) {
  if (const KnownIssue* here = Expectation(findings, case_id, subject, target).explaining(status))
    return here->reason;
  for (const KnownIssue& issue : findings) {
    if (contains(issue.statuses, status) && any_glob_matches(issue.cases, case_id) &&
        any_glob_matches(issue.libraries, target.library.name) &&
        any_glob_matches(issue.backends, target.device.backend) &&
        issue.region->contains(subject)) {
      return "with another driver or version, " + issue.reason;
    }
  }
  return "";
}

std::vector<KnownIssue> parse_known_issues(std::string_view content, const fs::path& path) {
  const TomlFile file(content, path);
  file.allow_only(file.root(), {"issue"});
  std::vector<KnownIssue> issues;
  for (const toml::table* table : file.tables("issue")) issues.push_back(issue_from(file, *table));
  return issues;
}

std::vector<KnownIssue> read_known_issues(const std::vector<fs::path>& paths) {
  std::vector<KnownIssue> issues;
  for (const fs::path& path : paths) {
    const std::vector<KnownIssue> more =
        parse_known_issues(read_file(path, TomlFile::kMaxBytes), path);
    issues.insert(issues.end(), more.begin(), more.end());
  }
  return issues;
}

}  // namespace vclcheck
