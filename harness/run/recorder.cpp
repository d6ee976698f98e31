#include "harness/run/recorder.hpp"

#include "harness/output/summary.hpp"
#include "harness/run/reproducer.hpp"
#include "harness/support/console.hpp"
#include "harness/support/interruption.hpp"
#include "harness/support/progress.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck {

Recorder::Recorder(Report started, const fs::path& out, std::size_t expected_results,
                   std::size_t max_reproducers)
    : report_(std::move(started)),
      folder_(make_unique_folder(out, "run")),
      journal_(folder_, report_),
      expected_results_(expected_results),
      max_reproducers_(max_reproducers) {}

template <typename Write>
void Recorder::try_writing(Write write) {
  try {
    write();
  } catch (const InputError& error) {
    if (write_failure_.empty()) write_failure_ = error.what();
  }
}

void Recorder::save_reproducer(const PreparedCase& prepared, const LocalTarget& target,
                               Examination& examination) {
  constexpr std::uint64_t kMostRequestBytes = std::uint64_t{512} << 20U;
  if (reproducers_ >= max_reproducers_ || reproducer_bytes_ > kMostRequestBytes) return;
  for (const Buffer& buffer : examination.trial.request->buffers)
    reproducer_bytes_ += buffer.bytes.size();
  Result& result = examination.result;
  const fs::path folder = fs::absolute(folder_) / fmt::format("{:02}-{}", ++reproducers_,
                                                              slug(result.case_id).substr(0, 60));
  try {
    write_reproducer(folder, prepared, examination, target);
    result.reproducer = folder;
  } catch (const Interrupted&) {  // The result is still recorded.
  }
}

void Recorder::add(const PreparedCase& prepared, const LocalTarget& target,
                   Examination examination) {
  Result& result = examination.result;
  if (is_red(result.status) || result.status == Status::Xfail) {
    result.command = rerun_command(prepared, target);
  }
  if (is_red(result.status)) {
    ++red_results_;
    try_writing([&] { save_reproducer(prepared, target, examination); });
  }
  // Nothing may follow half a line.
  if (write_failure_.empty()) try_writing([&] { journal_.add(result, report_); });
  if (is_red(result.status) || result.status == Status::Xpass) {
    Progress::line().print_above([&] { say("{}", result_text(result, report_)); });
  }
  show_progress(report_.results.emplace_back(std::move(result)));
}

void Recorder::show_progress(const Result& result) {
  const auto now = std::chrono::steady_clock::now();
  if (now - progress_shown_ < std::chrono::milliseconds(100)) return;
  progress_shown_ = now;
  Progress::line().show(
      fmt::format("[{}/{}] {} red  ", report_.results.size(), expected_results_, red_results_),
      result.case_id);
}

Report Recorder::finish(const std::vector<std::string>& problems) {
  Progress::line().clear();
  report_.problems.insert(report_.problems.end(), problems.begin(), problems.end());
  report_.complete = report_.results.size() == expected_results_;
  if (write_failure_.empty()) try_writing([&] { journal_.finish(report_); });
  std::stable_sort(report_.results.begin(), report_.results.end(),
                   [](const Result& a, const Result& b) { return a.target < b.target; });
  return std::move(report_);
}

}  // namespace vclcheck
