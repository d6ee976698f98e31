#include "harness/output/report_files.hpp"

#include <functional>

#include "harness/output/html.hpp"
#include "harness/output/junit.hpp"
#include "harness/results/result_json.hpp"
#include "harness/support/disk.hpp"

namespace vclcheck {

void ReportFiles::check_writable() const {
  for (const fs::path& path : {json, junit, html}) {
    if (!path.empty()) require_writable(path);
  }
}

void ReportFiles::write(const Report& report) const {
  std::string failures;
  const auto attempt = [&](const fs::path& path, const std::function<std::string()>& content) {
    try {
      if (!path.empty()) write_file(path, content());
    } catch (const InputError& error) {
      failures += (failures.empty() ? "" : "; ") + std::string(error.what());
    }
  };
  attempt(json, [&] { return report_json(report); });
  attempt(junit, [&] { return junit_xml(report); });
  attempt(html, [&] { return html_page(report, std::nullopt); });
  if (!failures.empty()) throw InputError(failures);
}

}  // namespace vclcheck
