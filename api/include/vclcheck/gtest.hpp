#pragma once

#include <gmock/gmock.h>

#include "vclcheck/judge.hpp"

namespace vclcheck {

class CorrectnessMatcher {
 public:
  using is_gtest_matcher = void;

  CorrectnessMatcher(std::string operation, std::vector<Input> inputs)
      : operation_(std::move(operation)), inputs_(std::move(inputs)) {}

  template <typename Result>
  bool MatchAndExplain(const Result& result, std::ostream* explanation) const {
    const Judgement judgement = judge(operation_, view(result), inputs_);
    if (explanation != nullptr && judgement.status == Judgement::Status::Inconclusive)
      *explanation << "which cannot be checked: ";
    if (explanation != nullptr) *explanation << judgement.reason;
    return static_cast<bool>(judgement);
  }

  void DescribeTo(std::ostream* out) const { *out << "is a correct result of " << operation_; }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "is no correct result of " << operation_;
  }

 private:
  std::string operation_;
  std::vector<Input> inputs_;
};

/// EXPECT_THAT(c, vclcheck::IsCorrect("gemm", {{"a", a}, {"b", b}}));
inline CorrectnessMatcher IsCorrect(std::string operation, std::vector<Input> inputs) {
  return {std::move(operation), std::move(inputs)};
}

inline void PrintTo(const ArrayView& array, std::ostream* out) {
  *out << "an array of the shape " << testing::PrintToString(array.shape);
}

}  // namespace vclcheck
