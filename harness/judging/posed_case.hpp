#pragma once

#include "harness/suite/own_library.hpp"
#include "reference/judge/judge.hpp"

namespace vclcheck {

/// A case as a question with one answer, for code of which nothing is known.
class PosedCase {
 public:
  /// Throws CaseError, or Misfit if the case has several results.
  explicit PosedCase(const Case& checked_case, const Habits& habits = own::usual_habits());

  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// Those of the answer, as a user sees it.
  [[nodiscard]] ScalarType type() const { return type_; }
  [[nodiscard]] Extent extent() const { return extent_; }
  /// The right answer, if the first check compares it with one.
  [[nodiscard]] std::optional<WideMatrix> right_answer() const;

  [[nodiscard]] Verdict verdict_on(Array answer) const;
  /// Replaces the limit, in the measure of the case's tolerance if it has one.
  void set_limit(double limit);

 private:
  Problem problem_;
  std::optional<Problem> flushed_;
  Parcel output_;
  ScalarType type_;
  Extent extent_;
};

}  // namespace vclcheck
