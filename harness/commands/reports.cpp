// `report` and `compare`.

#include "harness/commands/commands.hpp"
#include "harness/output/html.hpp"
#include "harness/output/summary.hpp"
#include "harness/results/merging.hpp"
#include "harness/results/result_json.hpp"
#include "harness/support/console.hpp"

namespace vclcheck {

ExitCode merge_reports(const ReportOptions& options) {
  const MergedFiles merged = merge_result_files(options.files);
  // Only the JSON may replace an earlier merge, all of whose results it takes over.
  options.reports.check_writable(merged.originals);
  ReportFiles{{}, options.reports.junit, options.reports.html}.check_writable(merged.sources);
  const Report& report = merged.report;
  constexpr std::size_t kMostShown = 20;
  std::size_t red = 0;
  for (const Result& result : report.results) {
    if (report.counts_as_red(result) && ++red <= kMostShown) say("{}", result_text(result, report));
  }
  if (red > kMostShown) say("... and {} more, which --html and --json list\n", red - kMostShown);
  say("{}", summary_text(report));
  options.reports.write(report);
  return report.exit_code();
}

ExitCode compare_runs(const ReportOptions& options) {
  const auto read = [&](const fs::path& path) {
    MergedFiles merged = merge_result_files({path});
    options.reports.check_writable(merged.sources);
    return std::move(merged.report);
  };
  const Report before = read(options.files.at(0));
  const Report after = read(options.files.at(1));
  const std::vector<Change> changes = compare_reports(before, after);
  say("{}", changes_text(changes, before, after));
  if (!options.reports.html.empty()) write_file(options.reports.html, html_page(after, changes));
  if (!options.reports.json.empty()) {
    Json json{{"format", kResultFormat}, {"changes", Json::array()}};
    for (const Change& change : changes) json["changes"].push_back(json_of(change));
    json.update(json_of_caveats(after));
    write_file(options.reports.json, json_text(json, 1) + '\n');
  }
  return std::any_of(changes.begin(), changes.end(), std::mem_fn(&Change::is_regression))
             ? ExitCode::Red
             : ExitCode::Ok;
}

}  // namespace vclcheck
