#pragma once

#include "harness/devices/discovery.hpp"
#include "harness/output/report_files.hpp"
#include "harness/run/schedule.hpp"

namespace vclcheck {

/// What the command line says. Each command reads the part that it offers.
struct Options {
  CaseSelection cases;
  DeviceSelection devices;
  ReportFiles reports;
  std::uint64_t seed = 1;
  std::vector<std::filesystem::path> known_issues;
  bool no_known_issues = false;
  bool strict_xpass = false;
  bool fail_fast = false;
  std::size_t repeat = 1;
  std::size_t max_reproducers = 50;
  std::filesystem::path out = "vclcheck-out";
  bool measurements = false;
  bool is_one_test = false;

  bool markdown = false;
  std::string op;
  std::vector<std::filesystem::path> files;  ///< Matrices for `try`, results for the others.
  std::size_t timed_runs = 20;
  bool large = false;
  std::string test_prefix;
  std::string message;
  bool skipped = false;
  std::string unusable_backend;
};

/// The devices and what is wrong with them, without runs or results.
Report report_of(const Discovery& found);
/// The plan for `suite` on the selected devices, and its still empty report. Says which backends
/// have no device.
std::pair<Plan, Report> plan_run(const Options& options, Suite suite);

// Each throws InputError or Interrupted.
ExitCode list_devices(const Options& options);
ExitCode list_operations(const Options& options);
ExitCode list_cases(const Options& options);
ExitCode run_cases(const Options& options);
ExitCode try_files(const Options& options);
ExitCode shrink_case(const Options& options);
ExitCode bench_cases(const Options& options);
ExitCode merge_reports(const Options& options);
ExitCode compare_runs(const Options& options);
ExitCode ctest_init(const Options& options);
ExitCode ctest_discover(const Options& options);
ExitCode ctest_say(const Options& options);
ExitCode ctest_require_gpu(const Options& options);
ExitCode ctest_summary(const Options& options);

}  // namespace vclcheck
