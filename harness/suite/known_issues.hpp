#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/results/status.hpp"
#include "harness/suite/subject.hpp"

namespace vclcheck {

class Region;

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
  std::shared_ptr<const Region> region{};
  /// An entry without `cases` covers some that pass. Those with these ids must not.
  std::vector<std::string> examples{};
  bool blames_driver = false;
};

/// The entries about one case on one target.
class Expectation {
 public:
  /// Without the problem, entries that ask about inputs do not match.
  Expectation(const std::vector<KnownIssue>& issues, const std::string& case_id,
              const Case& content, const Target& target, std::uint64_t seed = 0,
              const Problem* problem = nullptr)
      : Expectation(issues, case_id, Subject(content, seed, problem), target) {}
  Expectation(const std::vector<KnownIssue>& issues, const std::string& case_id,
              const Subject& subject, const Target& target);

  [[nodiscard]] const std::vector<const KnownIssue*>& all() const { return entries_; }
  // Each gives the first such entry, or null.
  [[nodiscard]] const KnownIssue* any() const { return entries_.empty() ? nullptr : entries_[0]; }
  /// One by which the case must go wrong.
  [[nodiscard]] const KnownIssue* predicting() const { return predicting_; }
  [[nodiscard]] const KnownIssue* forbidding() const;
  [[nodiscard]] const KnownIssue* explaining(Status status) const;
  [[nodiscard]] const KnownIssue* blaming_library() const;

 private:
  std::vector<const KnownIssue*> entries_;
  const KnownIssue* predicting_ = nullptr;
};

/// The reason of an entry that describes the failure, on this target or else with the same library
/// on another; empty if there is none.
std::string finding_for(const std::vector<KnownIssue>& findings, const std::string& case_id,
                        const Subject& subject, const Target& target, Status status);

std::vector<KnownIssue> parse_known_issues(std::string_view content,
                                           const std::filesystem::path& path);
std::vector<KnownIssue> read_known_issues(const std::vector<std::filesystem::path>& paths);

/// Whether a glob matches the device's id or its name.
bool device_matches(const std::vector<std::string>& globs, const DeviceInfo& device);

}  // namespace vclcheck
