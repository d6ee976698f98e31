#include "harness/results/baseline.hpp"

#include <fmt/format.h>

#include "harness/base/text.hpp"
#include "harness/results/groups.hpp"
#include "harness/suite/case_writer.hpp"

namespace vclcheck {
namespace {

std::string entry_text(const TestedTarget& target, bool names_host, const std::string& symptom,
                       const std::set<std::string>& ids, const std::string& reason) {
  std::string text = "\n[[issue]]\ncase = [\n";
  for (const std::string& id : ids) text += fmt::format("  {},\n", toml_text(id));
  text += "]\n";
  for (const auto& [key, value] : {std::pair{"library", target.library},
                                   {"version", target.version},
                                   {"setting", target.setting},
                                   {"host", names_host ? target.host : ""},
                                   {"backend", target.device.backend},
                                   {"device", target.device.id},
                                   {"driver", target.device.driver}}) {
    if (!value.empty()) text += fmt::format("{} = {}\n", key, toml_text(printable(value)));
  }
  return text + symptom + fmt::format("reason = {}\n", toml_text(printable(reason)));
}

std::string symptom_keys(const Result& result) {
  std::string status = fmt::format("status = \"{}\"\n", name_of(result.status));
  if (result.status == Status::Flaky) return "status = [\"flaky\", \"fail\"]\n";
  if (!result.diagnosis.signal.empty())
    return status + "signal = " + toml_text(result.diagnosis.signal) + '\n';
  if (result.diagnosis.flaw == Flaw::None) return status;
  // What a stray read finds changes from run to run.
  if (result.diagnosis.flaw == Flaw::WrongValue || result.diagnosis.flaw == Flaw::NotFinite)
    return status + "flaw = [\"inaccurate\", \"wrong_value\", \"not_finite\"]\n";
  return status + fmt::format("flaw = \"{}\"\n", name_of(result.diagnosis.flaw));
}

}  // namespace

void hold_against(const Expectation& expectation, const KnownIssue* explanation, Result& result) {
  if (explanation != nullptr) {
    result.reason = fmt::format("known issue: {}; {}: {}", explanation->reason,
                                name_of(result.status), result.reason);
    result.status = Status::Xfail;
  } else if (expectation.any() != nullptr && is_red(result.status)) {
    result.reason += "; the known issue for such cases has another symptom";
  } else if (const KnownIssue* predicted = expectation.predicting();
             predicted != nullptr && result.status == Status::Pass) {
    result.status = Status::Xpass;
    result.reason = "passed, but is listed as a known issue: " + predicted->reason;
  }
}

std::size_t apply_known_issues(const KnownIssues& issues, Report& report) {
  std::size_t undecided = 0;
  for (Result& result : report.results) {
    const TestedTarget& tested = report.targets.at(result.target);
    Parameters traits = result.traits;
    traits.values["type"] = result.type;
    const Subject subject(result.op, std::move(traits));
    const Expectation expectation(
        issues, result.case_id, subject,
        {{{tested.library, tested.setting, tested.version}, tested.device}, tested.host});
    hold_against(expectation, expectation.explaining(symptom_of(result)), result);
    undecided += is_red(result.status) && subject.lacked_an_answer() ? 1 : 0;
  }
  return undecided;
}

std::string baseline_of(const Report& report) {
  std::string text = fmt::format("{} Put each cause in place of its reason.\n", kBaselineMark);
  std::set<std::string> written;  // Like nodes need one entry.
  for (const FailureGroup& group : failure_groups(report)) {
    std::map<std::pair<std::size_t, std::string>, std::set<std::string>> ids;
    for (const std::size_t index : group.results) {
      const Result& result = report.results[index];
      ids[{result.target, symptom_keys(result)}].insert(result.case_id);
    }
    for (const auto& [key, cases] : ids) {
      const std::string entry =
          entry_text(report.targets[key.first], report.has_links(), key.second, cases,
                     fmt::format("not yet explained: {}, {}", group.op, group.shared));
      if (written.insert(entry).second) text += entry;
    }
  }
  return text;
}

}  // namespace vclcheck
