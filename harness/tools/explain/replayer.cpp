#include "harness/tools/explain/replayer.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

namespace vclcheck {

std::string Replayer::name() const {
  if (is_simulated()) return device_.driver.substr(device_.driver.rfind("Oclgrind"));
  if (role_ == Role::Unoptimised) return "the same device with -cl-opt-disable";
  return fmt::format("{} ({})", device_.id, device_.driver);
}

void Replayer::start() {
  if (is_simulated()) {
    worker_ =
        std::make_unique<Worker>(Launch{"steps", {}, under_oclgrind(role_ == Role::Oclgrind)});
  } else {
    worker_ =
        std::make_unique<Worker>(Launch{"steps", {device_.id}, {}, false, beside_->choice.files},
                                 nullptr, *beside_->launcher);
  }
  device_ = worker_->inventory(timeout_).devices.at(0);
}

bool Replayer::is_there() try {
  if (!worker_) start();
  return !is_simulated() || boost::contains(device_.driver, "Oclgrind");
} catch (const WorkerFailure&) {
  worker_.reset();
  return false;
}

Effect Replayer::replay(Step step) {
  // Optimised code has instructions that Oclgrind lacks, and loads that look like races.
  if (role_ == Role::Unoptimised || is_simulated()) step.program.options += " -cl-opt-disable";
  if (role_ != Role::Suspect) step.program.options += " -cl-kernel-arg-info";
  Effect effect;
  try {
    if (!worker_) start();
    // A witness is not on trial for the time that it takes to build.
    const Seconds to_build = role_ == Role::Suspect ? timeout_ : std::max(timeout_, Seconds(120));
    effect.end = worker_->replay({Step::Kind::Build, {}, step.program}, to_build);
    worker_->take_output();
    if (effect.end.status == 0 && step.kind == Step::Kind::Launch)
      effect.end = worker_->replay(step, is_simulated() ? to_build : timeout_);
    effect.printed = worker_->take_output();
    if (effect.end.status != 0) effect = {Status::Error, effect.end.refusal, effect.end};
    if (is_simulated() && boost::contains(effect.printed, "OCLGRIND FATAL ERROR"))
      effect = {Status::Error, "it cannot simulate this kernel"};
  } catch (const WorkerFailure& failure) {
    effect = {failure.status, failure.what(), {}, failure.output};
  }
  // Oclgrind falls silent after so many reports.
  if (!effect.is_orderly() || (role_ == Role::Oclgrind && oclgrind_complaint(effect.printed)))
    worker_.reset();
  return effect;
}

}  // namespace vclcheck
