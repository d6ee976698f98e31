#include "harness/tools/explain/explanation.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "harness/base/console.hpp"
#include "harness/engine/admission.hpp"
#include "harness/results/publishing.hpp"

namespace vclcheck {

void Explanation::note(const std::string& text) {
  evidence.push_back(published(text, host));
  say("- {}\n", boost::replace_all_copy(text, "\n", "\n    "));
}

Attempt attempt_on(const Inquiry& inquiry, const BoundTarget& target,
                   const Surroundings& surroundings) {
  const Route admitted = admission(inquiry.failure.named, target, {});
  if (!admitted.layout) return {};
  const PreparedCase prepared(inquiry.failure.named, inquiry.failure.examination.result.seed);
  const Trial trial = prepared.trial(target, admitted);
  if (!trial.request) return {};
  Attempt attempt;
  Examiner(target, inquiry.timeout).on_lane([&](Lane& lane) {
    if (!surroundings.tool.empty()) lane.session.inspect(surroundings, nullptr);
    attempt = lane.session.attempt(trial);
  });
  return attempt;
}

}  // namespace vclcheck
