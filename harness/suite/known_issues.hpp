#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/results/status.hpp"
#include "protocol/messages.hpp"

namespace vclcheck {

struct KnownIssue {
  // Globs; an empty list matches everything.
  std::vector<std::string> cases;
  std::vector<std::string> backends;
  std::vector<std::string> devices;
  std::vector<std::string> drivers;
  std::vector<std::string> libraries;
  std::vector<std::string> versions;
  std::vector<std::string> settings;

  std::vector<Status> statuses;
  bool run = true;
  std::string reason;  ///< With the link, if there is one.
};

/// The entries about one case on one target.
class Expectation {
 public:
  Expectation(const std::vector<KnownIssue>& issues, const std::string& case_id,
              const Target& target);

  // Each gives the first such entry, or null.
  [[nodiscard]] const KnownIssue* any() const { return entries_.empty() ? nullptr : entries_[0]; }
  [[nodiscard]] const KnownIssue* forbidding() const;
  [[nodiscard]] const KnownIssue* explaining(Status status) const;

 private:
  std::vector<const KnownIssue*> entries_;
};

std::vector<KnownIssue> parse_known_issues(std::string_view content,
                                           const std::filesystem::path& path);
std::vector<KnownIssue> read_known_issues(const std::vector<std::filesystem::path>& paths);

/// Whether a glob matches the device's id or its name.
bool device_matches(const std::vector<std::string>& globs, const DeviceInfo& device);

}  // namespace vclcheck
