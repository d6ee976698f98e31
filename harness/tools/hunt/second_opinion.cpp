#include "harness/tools/hunt/second_opinion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/engine/admission.hpp"
#include "harness/targets/discovery.hpp"

namespace vclcheck {
namespace {

/// What the witnesses have said.
struct Opinions {
  std::vector<std::string> right;
  std::vector<std::string> wrong;
  bool library_is_right_elsewhere = false;
  bool library_is_wrong_elsewhere = false;
  bool device_is_right_otherwise = false;
  bool device_is_wrong_otherwise = false;

  [[nodiscard]] const char* likeliest_cause() const {
    if (library_is_wrong_elsewhere) return "the library";
    if (library_is_right_elsewhere) {
      return device_is_wrong_otherwise ? "this device or its driver"
                                       : "this device, its driver, or the library's code for it";
    }
    return device_is_right_otherwise ? "the library, or what the driver makes of it" : "";
  }
};

}  // namespace

const std::vector<BoundTarget>& SecondOpinion::witnesses() {
  if (witnesses_) return *witnesses_;
  witnesses_.emplace();
  std::vector<LibraryChoice> libraries = choose_libraries({"all"});
  if (!suspect_.choice.setting.empty()) libraries.push_back(suspect_.choice);
  // A second card of the same model tells a broken one, but a third tells no more.
  std::set<std::array<std::string, 4>> kinds;
  for (const BoundTarget& other :
       discover_targets(libraries, selection_on(*suspect_.launcher, plan_.timeout)).targets) {
    const bool is_suspect = other.device.id == suspect_.device.id &&
                            other.library.name == suspect_.library.name &&
                            other.library.version == suspect_.library.version &&
                            other.library.setting == suspect_.library.setting;
    if (!is_suspect && device_matches(globs_, other.device) &&
        kinds
            .insert(
                {other.library.name, other.library.setting, other.device.name, other.device.driver})
            .second)
      witnesses_->push_back(other);
  }
  return *witnesses_;
}

std::optional<bool> SecondOpinion::testimony(const BoundTarget& witness,
                                             const Failure& failure) const {
  const NamedCase& named = failure.named;
  if (!admission(named, witness, plan_.rules.excuses).layout) return std::nullopt;
  const PreparedCase prepared(named, plan_.seed);
  const Expectation known(plan_.rules.excuses.findings(), named.id, named.content, witness,
                          plan_.seed, prepared.problem(witness.library.habits).get());
  if (known.allows_for(Status::Timeout)) return std::nullopt;
  Status status = Status::Skip;
  Examiner(witness, plan_.timeout).on_lane([&](Lane& lane) {
    status = lane.examine(prepared, plan_.rules).attempt.status;
  });
  if (status == Status::Pass) return true;
  // A witness that does not start, or is slow, says nothing unless the suspect did the same.
  const bool is_telling = status == Status::Fail || status == Status::Flaky ||
                          status == Status::Crash || status == failure.examination.attempt.status;
  return is_telling ? std::optional(false) : std::nullopt;
}

std::string SecondOpinion::on(const Failure& failure, const std::function<bool()>& has_time) {
  Opinions said;
  for (const BoundTarget& witness : witnesses()) {
    const std::optional<bool> is_right = has_time() ? testimony(witness, failure) : std::nullopt;
    if (!is_right) continue;
    (*is_right ? said.right : said.wrong)
        .push_back(fmt::format("{}:{}", witness.choice.label, witness.device.id));
    if (witness.device.id == suspect_.device.id) {
      (*is_right ? said.device_is_right_otherwise : said.device_is_wrong_otherwise) = true;
    } else if (witness.library.name == suspect_.library.name) {
      (*is_right ? said.library_is_right_elsewhere : said.library_is_wrong_elsewhere) = true;
    }
  }
  std::vector<std::string> parts;
  if (!said.right.empty())
    parts.push_back(fmt::format("right with {}", fmt::join(said.right, ", ")));
  if (!said.wrong.empty())
    parts.push_back(fmt::format("also wrong with {}", fmt::join(said.wrong, ", ")));
  if (parts.empty()) return "second opinion: no other device or library gave one";
  if (const std::string cause = said.likeliest_cause(); !cause.empty())
    parts.push_back("so the likeliest cause is " + cause);
  return fmt::format("second opinion: {}", fmt::join(parts, "; "));
}

}  // namespace vclcheck
