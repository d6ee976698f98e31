// `ctest init`, and what the tests and the end of a ctest run call.

#include <boost/algorithm/string.hpp>

#include <fcntl.h>
#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/base/installation.hpp"
#include "harness/results/result_files.hpp"
#include "harness/results/result_json.hpp"
#include "harness/targets/keeper/borrowing_launcher.hpp"
#include "harness/targets/keeper/keeper.hpp"
#include "harness/targets/requirements.hpp"
#include "harness/tools/commands.hpp"

namespace vclcheck {
namespace {

/// Leaves a journal without results, through which the closing summary learns of `remarks`.
void leave_for_summary(const Report& remarks, const fs::path& out) {
  Journal(make_unique_folder(out, "note"), remarks).finish(remarks);
}

/// Reads only as many of the tests' journals as it takes to find nothing lacking.
std::optional<std::string> lack_of_whole_call(const CtestEndOptions& options) {
  bool has_pass = false;
  std::vector<DeviceInfo> devices;
  std::set<std::string> hosts_with_pass;
  Report remarks;
  std::error_code nothing_ran;
  for (const fs::directory_entry& test : fs::directory_iterator(options.out, nothing_ran)) {
    if (!fs::exists(test.path() / kJournalName)) continue;
    Report report = read_report(test.path() / kJournalName, false).value();
    for (const Result& result : std::exchange(report.results, {})) {
      if (!is_passed(result.status)) continue;
      has_pass = true;
      hosts_with_pass.insert(report.targets[result.target].host);
      devices.push_back(report.targets[result.target].device);
      break;
    }
    if (has_pass && !options.asks_each_machine &&
        !(options.requires_gpu && lack_of_gpu(devices, {}, "")))
      return std::nullopt;
    remarks.merge(std::move(report));
  }
  std::string no_pass = "no case passed in the tests that were selected";
  if (!has_pass) return no_pass;
  for (const std::string& host : remarks.hosts()) {
    if (options.asks_each_machine && hosts_with_pass.count(host) == 0)
      return fmt::format("on {}, {}", host, no_pass);
  }
  return options.requires_gpu ? lack_of_gpu(devices, remarks.unusable, "") : std::nullopt;
}

}  // namespace

ExitCode ctest_say(const CtestSayOptions& options) {
  say("{}\n", options.message);
  if (options.remarks.empty()) return ExitCode::NothingChecked;
  const Report remarks = report_from(parse_json(options.remarks));
  leave_for_summary(remarks, options.out);
  return remarks.problems.empty() ? ExitCode::NothingChecked : ExitCode::Red;
}

ExitCode ctest_keep(const CtestKeepOptions& options) {
  ::fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
  keeper::serve(Descriptor(kChannelDescriptor), options.ctest);
  return ExitCode::Ok;
}

ExitCode ctest_close(const CtestEndOptions& options) {
  BorrowingLauncher(options.out).end_keeper();
  const std::optional<std::string> lack = lack_of_whole_call(options);
  if (!lack) return ExitCode::Ok;
  say("{}\n", *lack);
  Report remarks;
  remarks.problems = {*lack};
  leave_for_summary(remarks, options.out);
  return ExitCode::Red;
}

ExitCode ctest_summary(const CtestEndOptions& options) {
  const fs::path latest = options.out.parent_path();
  ReportOptions merging;
  merging.files = {options.out};
  merging.reports = {latest / "results.json", latest / "junit.xml", latest / "report.html"};
  merge_reports(merging);
  say("Report: {}\n", merging.reports.html.string());
  return ExitCode::Ok;
}

ExitCode ctest_init(const CtestInitOptions& options) {
  constexpr const char* kMark = "# Written by `vclcheck ctest init`.\n";
  const fs::path scripts = installation::data() / "ctest_scripts";
  std::vector<std::string> arguments{installation::program(), fs::absolute(options.out)};
  if (!options.paths.empty()) {
    for (const CaseFile& file : find_case_files(options.paths)) read_cases(file);
  }
  for (const fs::path& path : options.paths) arguments.push_back(fs::absolute(path));
  const std::map<fs::path, std::string> files{
      {"CTestTestfile.cmake",
       fmt::format("{}include({})\nvclcheck_discover({})\n", kMark,
                   cmake_quoted(scripts / "discover.cmake"), cmake_words(arguments))},
      {"CTestCustom.cmake",
       fmt::format("{}include({})\n", kMark, cmake_quoted(scripts / "summary.cmake"))}};
  for (const auto& entry : files) {
    if (fs::exists(entry.first) && !boost::starts_with(read_file(entry.first, 1U << 30U), kMark)) {
      throw InputError(entry.first, 0, "belongs to something else; use an empty folder");
    }
  }
  for (const auto& [path, content] : files) write_file(path, content);
  say("This folder is ready for ctest, as in: ctest -L opencl\n");
  return ExitCode::Ok;
}

}  // namespace vclcheck
