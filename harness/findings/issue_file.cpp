// Reads files of known issues.

#include <fmt/format.h>

#include "harness/base/disk.hpp"
#include "harness/base/text.hpp"
#include "harness/findings/known_issues.hpp"
#include "harness/findings/region.hpp"
#include "harness/findings/symptom_keys.hpp"
#include "harness/targets/catalogue.hpp"
#include "protocol/device_id.hpp"
#include "reference/cases/parameter.hpp"

namespace vclcheck {
namespace {

void check_issue_keys(const TomlFile& file, const toml::table& table) {
  std::vector<std::string> keys{"case",     "backend", "device",   "driver",  "library",
                                "version",  "setting", "run",      "reason",  "link",
                                "op",       "type",    "where",    "example", "blame",
                                "may_pass", "since",   "fixed_in", "symptom", "host"};
  keys.insert(keys.end(), kSymptomKeys.begin(), kSymptomKeys.end());
  file.allow_only(table, keys);
  for (const auto& [key, node] : table) {
    if (one_or_many(node).empty()) file.refuse(node, std::string(key.str()), "is an empty list");
  }
  for (const std::string& backend : file.texts(table, "backend")) {
    if (std::none_of(kBackends.begin(), kBackends.end(),
                     [&](auto name) { return glob_matches(backend, name); })) {
      file.refuse(*table.get("backend"), "backend",
                  fmt::format("unknown backend '{}'{}", backend,
                              suggestion(backend, {kBackends.begin(), kBackends.end()})));
    }
  }
}

std::optional<Release> release_in(const TomlFile& file, const toml::table& table,
                                  const std::string& key) {
  if (!table.contains(key)) return std::nullopt;
  std::optional<Release> release = Release::named(file.text(table, key));
  if (!release)
    file.refuse(*table.get(key), key, R"(must be a name and a number, like "OpenBLAS 0.3.25")");
  return release;
}

NameChoice choice_in(const TomlFile& file, const toml::table& table, const std::string& key) {
  const toml::table* negation = table[key].as_table();
  if (negation == nullptr) return {file.texts(table, key)};
  file.allow_only(*negation, {"not"}, key + ".");
  NameChoice choice{file.texts(*negation, "not"), true};
  if (choice.globs.empty()) file.refuse(*negation, key, R"(must be like { not = "*Radeon*" })");
  return choice;
}

KnownIssue issue_from(const TomlFile& file, const toml::table& table) {
  check_issue_keys(file, table);
  const auto texts = [&](const char* key) { return file.texts(table, key); };
  KnownIssue issue{texts("backend"),
                   choice_in(file, table, "device"),
                   choice_in(file, table, "driver"),
                   texts("library"),
                   texts("version"),
                   texts("setting"),
                   texts("case"),
                   texts("example"),
                   file.text(table, "reason")};
  issue.hosts = texts("host");
  if (issue.cases.empty() && !table.contains("op")) file.refuse(table, "case", "is missing");
  // What is wrong in one library must not excuse another.
  if (issue.libraries.empty()) issue.libraries = {std::string(kDefaultLibrary)};
  if (table.contains("link")) issue.reason += " (" + file.text(table, "link") + ")";
  issue.since = release_in(file, table, "since");
  issue.fixed_in = release_in(file, table, "fixed_in");
  issue.region = std::make_shared<const Region>(file, table);
  issue.symptoms = symptoms_of(file, table);
  // What comes and goes may well pass.
  issue.may_pass = file.flag(table, "may_pass", issue.lists(Status::Flaky));

  const std::string blame = table.contains("blame") ? file.text(table, "blame") : "library";
  issue.blames_driver = blame == "driver";
  if (blame != "library" && !issue.blames_driver)
    file.refuse(*table.get("blame"), "blame", "must be library or driver");
  issue.run = file.flag(table, "run", true);
  if (!issue.run && issue.region->asks_about_inputs())
    file.refuse(*table.get("run"), "run",
                "is decided before there are inputs, so `where` cannot ask about them");
  if (issue.run && !table.contains("status") && !table.contains("symptom"))
    file.refuse(table, "status", "is missing; give one, or run = false");
  return issue;
}

}  // namespace

KnownIssues parse_known_issues(std::string_view content, const fs::path& path) {
  const TomlFile file(content, path);
  file.allow_only(file.root(), {"issue", "symptom"});
  KnownIssues issues;
  for (const toml::table* table : file.tables("issue"))
    issues.add(std::make_shared<const KnownIssue>(issue_from(file, *table)));
  return issues;
}

KnownIssues read_known_issues(const std::vector<fs::path>& paths) {
  KnownIssues issues;
  for (const fs::path& path : paths)
    issues.add(parse_known_issues(read_file(path, TomlFile::kMaxBytes), path));
  return issues;
}

}  // namespace vclcheck
