#include "harness/results/result_files.hpp"

#include <set>

#include "harness/matrices/lines.hpp"
#include "harness/results/result_json.hpp"

namespace vclcheck {
namespace {

constexpr std::uintmax_t kMaxResultBytes = std::uintmax_t{1} << 32U;

Report replay_journal(std::string_view content) {
  // A killed run may leave half a line.
  Lines lines(content.substr(0, content.rfind('\n') + 1));
  Report report = report_from(Json::parse(lines.next().value_or("")));
  while (const auto line = lines.next()) {
    const Json json = Json::parse(*line);
    if (json.contains("case")) {
      report.results.push_back(result_from(json, report));
    } else {
      json.at("complete").get_to(report.complete);
      json.at("problems").get_to(report.problems);
    }
  }
  return report;
}

/// Nothing for JSON of another kind, if that is `tolerated`.
std::optional<Report> read_report(const fs::path& path, bool tolerated) {
  const std::string content = read_file(path, kMaxResultBytes);
  try {
    if (path.extension() == ".jsonl") return replay_journal(content);
    const Json json = Json::parse(content);
    if (tolerated && !(json.contains("results") && json.contains("devices"))) return std::nullopt;
    return report_from(json);
  } catch (const std::exception& error) {
    throw InputError(path, 0, std::string("is no result file: ") + error.what());
  }
}

void read_folder(const fs::path& folder, std::vector<std::pair<fs::path, Report>>& reports) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".json" || path.filename() == "results.jsonl") files.insert(path);
  }
  const std::size_t before = reports.size();
  for (const fs::path& file : files) {
    if (auto report = read_report(file, true)) reports.emplace_back(file, std::move(*report));
  }
  if (reports.size() == before) throw InputError(folder, 0, "holds no result file");
}

/// A result does not name its run, so it is recognised by what it is about and the time it took.
void drop_results_found_in(const Report& known, Report& report) {
  const auto key = [](const Report& owner, const Result& result) {
    const Device& device = owner.devices.at(result.device);
    return std::tie(device.host, device.info.id, result.case_id, result.seed, result.status,
                    result.seconds);
  };
  std::multiset<decltype(key(known, {}))> keys;
  for (const Result& result : known.results) keys.insert(key(known, result));
  std::vector<Result> kept;
  for (Result& result : report.results) {
    if (const auto found = keys.find(key(report, result)); found != keys.end()) {
      keys.erase(found);
    } else {
      kept.push_back(std::move(result));
    }
  }
  report.results = std::move(kept);
}

}  // namespace

Journal::Journal(const fs::path& folder, const Report& started) : file_(folder / "results.jsonl") {
  Json json = json_of_frame(started);
  json["complete"] = false;
  json["results"] = Json::array();
  file_.append(json_text(json) + '\n');
}

void Journal::add(const Result& result, const Report& report) const {
  file_.append(json_text(json_of(result, report)) + '\n');
}

void Journal::finish(const Report& report) const {
  file_.append(json_text({{"complete", report.complete}, {"problems", report.problems}}) + '\n');
  file_.sync();
}

Report read_reports(const std::vector<fs::path>& paths) {
  std::vector<std::pair<fs::path, Report>> reports;
  for (const fs::path& path : paths) {
    if (fs::is_directory(path)) {
      read_folder(path, reports);
    } else {
      reports.emplace_back(path, read_report(path, false).value());
    }
  }
  // Merged files come first, so that the files they were merged from can be left out.
  std::stable_sort(reports.begin(), reports.end(), [](const auto& a, const auto& b) {
    return a.second.runs.size() > b.second.runs.size();
  });
  Report merged;
  std::set<std::string> seen;
  for (auto& entry : reports) {
    Report& report = entry.second;
    std::vector<Run> new_runs;
    for (const Run& run : report.runs) {
      if (seen.insert(run.id).second) new_runs.push_back(run);
    }
    if (new_runs.size() < report.runs.size()) {
      if (new_runs.empty()) continue;
      drop_results_found_in(merged, report);
    }
    report.runs = std::move(new_runs);
    merged.merge(std::move(report));
  }
  return merged;
}

}  // namespace vclcheck
