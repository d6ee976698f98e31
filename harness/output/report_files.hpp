#pragma once

#include <filesystem>

#include "harness/results/report.hpp"

namespace vclcheck {

/// The files that a user asked for; the others are empty.
struct ReportFiles {
  std::filesystem::path json;
  std::filesystem::path junit;
  std::filesystem::path html;

  void check_writable() const;
  /// Writes all that it can, and then throws InputError if one failed.
  void write(const Report& report) const;
};

}  // namespace vclcheck
