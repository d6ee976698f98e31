#pragma once

#include "harness/engine/prepared_case.hpp"
#include "vclcheck/judge.hpp"

/// The cases of a function in the caller's process. It is bound like a [[program]], with no worker.
namespace vclcheck::api {

/// One case, with its inputs and its reference.
class FunctionTrial {
 public:
  /// Throws InputError.
  FunctionTrial(NamedCase named, const BoundTarget& target, std::uint64_t seed);

  [[nodiscard]] const NamedCase& named() const { return named_; }
  /// Why the function is not called; empty if it is.
  [[nodiscard]] const std::string& misfit() const { return trial_.misfit; }
  [[nodiscard]] const ProgramRun& run() const { return trial_.request->program.value(); }
  /// `outputs` are in the order of the run's. Throws std::invalid_argument if they do not suit it.
  [[nodiscard]] Judgement judged(const std::vector<Operand>& outputs) const;

 private:
  NamedCase named_;
  std::shared_ptr<const Binding> binding_;
  Trial trial_;
};

class FunctionCases {
 public:
  /// `entry` is a [[program]] in TOML. Throws InputError.
  FunctionCases(const std::string& entry, std::uint64_t seed);

  [[nodiscard]] const std::vector<NamedCase>& cases() const { return cases_; }
  [[nodiscard]] FunctionTrial trial(NamedCase named) const {
    return {std::move(named), target_, seed_};
  }
  /// The smallest variant of a case for which `still_fails` holds.
  [[nodiscard]] NamedCase smallest(const NamedCase& failing,
                                   const std::function<bool(const NamedCase&)>& still_fails) const;

 private:
  BoundTarget target_;
  std::uint64_t seed_;
  std::vector<NamedCase> cases_;
};

}  // namespace vclcheck::api
