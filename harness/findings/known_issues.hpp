#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/findings/release.hpp"
#include "harness/findings/subject.hpp"
#include "harness/findings/symptom_bounds.hpp"
#include "harness/targets/bound_target.hpp"

namespace vclcheck {

class Region;

/// The names that match one of the globs, or else all others.
struct NameChoice {
  std::vector<std::string> globs;
  bool is_negated = false;
};

struct KnownIssue {
  // Globs; an empty list matches everything.
  std::vector<std::string> backends;
  NameChoice devices;
  NameChoice drivers;
  std::vector<std::string> libraries;
  std::vector<std::string> versions;
  std::vector<std::string> settings;
  std::vector<std::string> cases;
  /// An entry without `cases` covers some that pass. Those with these ids must not.
  std::vector<std::string> examples;

  std::string reason;  ///< With the link, if there is one.
  bool run = true;
  bool may_pass = false;  ///< Also for `cases` and `examples`.
  bool blames_driver = false;
  // Of the library or of the driver.
  std::optional<Release> since{};
  std::optional<Release> fixed_in{};
  std::vector<std::string> hosts{};
  std::shared_ptr<const Region> region{};
  std::vector<SymptomBounds> symptoms{};  ///< A failure must lie within one of them.

  [[nodiscard]] bool holds_for(const HostedTarget& target) const;
  [[nodiscard]] bool lists(Status status) const;
  [[nodiscard]] bool admits(const Symptom& symptom) const;
};

/// Entries in the order of their files. Finding those for a case takes no longer in a baseline of
/// many thousand ids.
class KnownIssues {
 public:
  void add(std::shared_ptr<const KnownIssue> issue);
  void add(const KnownIssues& more);

  /// Those whose `case` matches the id, or that have none.
  [[nodiscard]] std::vector<const KnownIssue*> about(const std::string& case_id) const;

 private:
  struct Pattern {
    std::string glob;
    std::size_t issue;
  };

  std::vector<std::shared_ptr<const KnownIssue>> issues_;
  /// By the whole id, or else by the parts of one that come before the first wildcard.
  std::multimap<std::string, Pattern> patterns_;
};

/// The entries about one case on one target.
class Expectation {
 public:
  /// Without the problem, entries that ask about inputs do not match.
  Expectation(const KnownIssues& issues, const std::string& case_id, const Case& content,
              const HostedTarget& target, std::uint64_t seed = 0, const Problem* problem = nullptr)
      : Expectation(issues, case_id, Subject(content, seed, problem), target) {}
  Expectation(const KnownIssues& issues, const std::string& case_id, const Subject& subject,
              const HostedTarget& target);

  [[nodiscard]] const std::vector<const KnownIssue*>& all() const { return entries_; }
  /// Whether an entry lists this status, with whatever symptom.
  [[nodiscard]] bool allows_for(Status status) const;
  // Each gives the first such entry, or null.
  [[nodiscard]] const KnownIssue* any() const { return entries_.empty() ? nullptr : entries_[0]; }
  /// One by which the case must go wrong.
  [[nodiscard]] const KnownIssue* predicting() const { return predicting_; }
  [[nodiscard]] const KnownIssue* forbidding() const;
  [[nodiscard]] const KnownIssue* explaining(const Symptom& symptom) const;
  [[nodiscard]] const KnownIssue* blaming_library() const;

 private:
  template <typename Predicate>
  [[nodiscard]] const KnownIssue* first(Predicate holds) const;

  std::vector<const KnownIssue*> entries_;
  const KnownIssue* predicting_ = nullptr;
};

/// The reason of an entry that describes the failure, on this target or else with the same library
/// on another; empty if there is none.
std::string finding_for(const KnownIssues& findings, const std::string& case_id,
                        const Subject& subject, const HostedTarget& target, const Symptom& symptom);

KnownIssues parse_known_issues(std::string_view content, const std::filesystem::path& path);
KnownIssues read_known_issues(const std::vector<std::filesystem::path>& paths);

}  // namespace vclcheck
