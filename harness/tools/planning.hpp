#pragma once

#include "harness/engine/campaign.hpp"
#include "harness/reports/report_files.hpp"
#include "harness/targets/discovery.hpp"

/// How every command that runs cases begins and ends.
namespace vclcheck {

struct PlanOptions {
  TargetSelection targets;
  KnownIssueOptions known_issues{};
  std::uint64_t seed = 1;
  std::size_t repeat = 1;
  std::size_t workers = 0;  ///< As in Plan.
};

/// Finds the targets, once it is sure that `reports` can be written without harm to `inputs` or to
/// the libraries' files.
Discovery discover_for(const TargetSelection& selection, const ReportFiles& reports,
                       std::vector<std::filesystem::path> inputs);
/// The targets and what is wrong with them, without runs or results.
Report report_of(const Discovery& found);
/// The plan for `suite` on the selected targets, and its still empty report. Says which backends
/// and libraries have no device.
std::pair<Plan, Report> plan_run(const PlanOptions& options, Suite suite,
                                 const ReportFiles& reports);

/// Lets a few small cases of each user's kernel also run under a sanitizer.
void sanitize_some_cases(Plan& plan);

/// Names the journal's folder, writes the reports, and gives the exit code. Throws InputError.
ExitCode conclude(Campaign& campaign, const fs::path& folder, const ReportFiles& reports);

}  // namespace vclcheck
