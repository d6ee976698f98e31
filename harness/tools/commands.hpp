#pragma once

#include "harness/suite/file_case.hpp"
#include "harness/tools/planning.hpp"

/// The commands, each with what its command line says. Each throws InputError or Interrupted.
namespace vclcheck {

inline constexpr const char* kDefaultOut = "vclcheck-out";

struct DevicesOptions {
  TargetSelection targets;
  ReportFiles reports = ReportFiles::with_json_of(ReportFiles::JsonKind::Devices);
};
ExitCode list_devices(const DevicesOptions& options);

struct OpsOptions {
  std::vector<std::string> names;  ///< None stands for all.
  bool markdown = false;
};
ExitCode list_operations(const OpsOptions& options);

struct ListOptions {
  CaseSelection cases;
  bool fingerprints = false;
};
ExitCode list_cases(const ListOptions& options);

struct InitOptions {
  std::string source;
  std::string entry;
  std::string op;
};
ExitCode init_library(const InitOptions& options);

struct RunOptions {
  CaseSelection cases;
  PlanOptions plan;
  ReportFiles reports;
  std::filesystem::path out = kDefaultOut;
  std::size_t max_reproducers = 50;
  std::size_t max_failures = 1'000'000;
  bool fail_fast = false;
  bool same_bits = false;
  bool details = false;
  bool measurements = false;
  bool is_one_test = false;
};
ExitCode run_cases(const RunOptions& options);

struct TryOptions {
  FileCaseOptions given;
  TargetSelection targets;
  ReportFiles reports;
};
ExitCode try_files(const TryOptions& options);

struct JudgeOptions {
  FileCaseOptions given;
  std::string result;
  std::string type;
  ReportFiles reports;
};
ExitCode judge_result(const JudgeOptions& options);

struct ShrinkOptions {
  CaseSelection cases;
  PlanOptions plan;
  std::filesystem::path out = kDefaultOut;
};
ExitCode shrink_case(const ShrinkOptions& options);

struct ExplainOptions {
  CaseSelection cases;
  PlanOptions plan;
  std::vector<std::string> witnesses;
  ReportFiles reports = ReportFiles::with_json_of(ReportFiles::JsonKind::Explanation);
  std::filesystem::path out = kDefaultOut;
};
ExitCode explain_failure(const ExplainOptions& given);

struct HuntOptions {
  std::vector<std::string> ops;
  double seconds = 60;
  std::size_t most_cases = 1'000'000;
  bool keeps_all = false;
  std::vector<std::string> witnesses;
  PlanOptions plan;
  ReportFiles reports;
  std::filesystem::path out = kDefaultOut;
};
ExitCode hunt_defects(const HuntOptions& options);

struct SoakOptions {
  TargetSelection targets;
  double seconds = 60;
  std::string memory;  ///< As typed; empty for the default.
  std::uint64_t seed = 1;
  ReportFiles reports;
  std::filesystem::path out = kDefaultOut;
};
ExitCode soak_devices(const SoakOptions& options);

struct BenchOptions {
  CaseSelection cases;
  PlanOptions plan;
  ReportFiles reports;
  std::filesystem::path out = kDefaultOut;
  std::size_t timed_runs = 20;
};
ExitCode bench_cases(const BenchOptions& options);

struct ReportOptions {
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> known_issues;
  ReportFiles reports;
  bool details = false;
};
ExitCode merge_reports(const ReportOptions& options);
ExitCode compare_runs(const ReportOptions& options);

struct CtestInitOptions {
  std::vector<std::filesystem::path> paths;
  std::filesystem::path out = kDefaultOut;
};
ExitCode ctest_init(const CtestInitOptions& options);

struct CtestDiscoverOptions {
  std::vector<std::filesystem::path> paths;
  PlanOptions plan;
  std::vector<std::string> further_libraries;
  std::vector<std::string> further_machines;
  std::filesystem::path out = kDefaultOut;
  std::string prefix;
  bool large = false;
  bool measurements = false;
};
ExitCode ctest_discover(const CtestDiscoverOptions& options);

struct CtestSayOptions {
  std::string message;
  std::string remarks;  ///< A result file without results, or nothing.
  std::filesystem::path out = kDefaultOut;
};
ExitCode ctest_say(const CtestSayOptions& options);

struct CtestKeepOptions {
  int ctest = 0;  ///< Its process.
};
ExitCode ctest_keep(const CtestKeepOptions& options);

/// For what looks at the results of one start of ctest.
struct CtestEndOptions {
  std::filesystem::path out = kDefaultOut;
  bool requires_gpu = false;
  bool asks_each_machine = false;
};
ExitCode ctest_close(const CtestEndOptions& options);
ExitCode ctest_summary(const CtestEndOptions& options);

}  // namespace vclcheck
