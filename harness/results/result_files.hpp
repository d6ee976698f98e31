#pragma once

#include "harness/results/report.hpp"
#include "harness/support/disk.hpp"

namespace vclcheck {

/// `results.jsonl`: an empty report, then one line per result, then how the run ended.
class Journal {
 public:
  Journal(const fs::path& folder, const Report& started);
  void add(const Result& result, const Report& report) const;
  void finish(const Report& report) const;

 private:
  GrowingFile file_;
};

/// Merges result files, journals, and those anywhere in folders. A run that is found twice counts
/// once. Throws InputError.
Report read_reports(const std::vector<fs::path>& paths);

}  // namespace vclcheck
