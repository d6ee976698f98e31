#include "harness/findings/known_issues.hpp"

#include <set>

#include "harness/base/text.hpp"
#include "harness/findings/region.hpp"
#include "harness/targets/discovery.hpp"

namespace vclcheck {

bool KnownIssue::holds_for(const HostedTarget& target) const {
  const auto& [library, device] = static_cast<const Target&>(target);
  if (!any_glob_matches(hosts, target.host) || !any_glob_matches(backends, device.backend) ||
      device_matches(devices.globs, device) == devices.is_negated ||
      any_glob_matches(drivers.globs, device.driver) == drivers.is_negated ||
      !any_glob_matches(libraries, library.name) || !any_glob_matches(versions, library.version) ||
      !any_glob_matches(settings, library.setting))
    return false;
  const std::string software = library.version + '\n' + device.driver;
  return (!since || since->is_reached_by(software) == true) &&
         (!fixed_in || fixed_in->is_reached_by(software) == false);
}

bool KnownIssue::lists(Status status) const {
  return std::any_of(symptoms.begin(), symptoms.end(), [&](const SymptomBounds& bounds) {
    return contains(bounds.statuses, status);
  });
}

bool KnownIssue::admits(const Symptom& symptom) const {
  return std::any_of(symptoms.begin(), symptoms.end(),
                     [&](const SymptomBounds& bounds) { return bounds.admit(symptom); });
}

void KnownIssues::add(std::shared_ptr<const KnownIssue> issue) {
  if (issue->cases.empty()) patterns_.emplace("", Pattern{"*", issues_.size()});
  for (const std::string& glob : issue->cases) {
    const std::size_t wildcard = glob.find_first_of("*?");
    const std::size_t end =
        wildcard == std::string::npos ? wildcard : glob.rfind('/', wildcard) + 1;
    patterns_.emplace(glob.substr(0, end), Pattern{glob, issues_.size()});
  }
  issues_.push_back(std::move(issue));
}

void KnownIssues::add(const KnownIssues& more) {
  for (const auto& issue : more.issues_) add(issue);
}

std::vector<const KnownIssue*> KnownIssues::about(const std::string& case_id) const {
  std::set<std::size_t> positions;
  for (std::size_t end = 0; end <= case_id.size(); ++end) {
    if (end > 0 && end < case_id.size() && case_id[end - 1] != '/') continue;
    for (auto [each, last] = patterns_.equal_range(case_id.substr(0, end)); each != last; ++each) {
      if (glob_matches(each->second.glob, case_id)) positions.insert(each->second.issue);
    }
  }
  std::vector<const KnownIssue*> found;
  found.reserve(positions.size());
  for (const std::size_t position : positions) found.push_back(issues_[position].get());
  return found;
}

Expectation::Expectation(const KnownIssues& issues, const std::string& case_id,
                         const Subject& subject, const HostedTarget& target) {
  for (const KnownIssue* issue : issues.about(case_id)) {
    if (!issue->holds_for(target) || !issue->region->contains(subject)) continue;
    entries_.push_back(issue);
    const bool is_example = !issue->examples.empty() && any_glob_matches(issue->examples, case_id);
    if (predicting_ == nullptr && issue->run && !issue->may_pass &&
        (!issue->cases.empty() || is_example))
      predicting_ = issue;
  }
}

template <typename Predicate>
const KnownIssue* Expectation::first(Predicate holds) const {
  const auto found = std::find_if(entries_.begin(), entries_.end(), holds);
  return found == entries_.end() ? nullptr : *found;
}

bool Expectation::allows_for(Status status) const {
  return first([&](const KnownIssue* entry) { return entry->lists(status); }) != nullptr;
}

const KnownIssue* Expectation::forbidding() const {
  return first([](const KnownIssue* entry) { return !entry->run; });
}

const KnownIssue* Expectation::explaining(const Symptom& symptom) const {
  return first([&](const KnownIssue* entry) { return entry->admits(symptom); });
}

const KnownIssue* Expectation::blaming_library() const {
  return first([](const KnownIssue* entry) { return !entry->blames_driver; });
}

std::string finding_for(const KnownIssues& findings, const std::string& case_id,
                        const Subject& subject, const HostedTarget& target,
                        const Symptom& symptom) {
  const Expectation here(findings, case_id, subject, target);
  if (const KnownIssue* issue = here.explaining(symptom)) return issue->reason;
  if (const KnownIssue* issue = here.forbidding()) return issue->reason;
  for (const KnownIssue* issue : findings.about(case_id)) {
    if (issue->admits(symptom) && any_glob_matches(issue->libraries, target.library.name) &&
        any_glob_matches(issue->backends, target.device.backend) &&
        issue->region->contains(subject)) {
      return "with another driver or version, " + issue->reason;
    }
  }
  return "";
}

}  // namespace vclcheck
