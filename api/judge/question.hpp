#pragma once

#include "harness/suite/file_case.hpp"
#include "reference/judge/judge.hpp"
#include "vclcheck/judge.hpp"

namespace vclcheck::api {

/// Whether a result is right. It holds copies of all arrays. Its calls throw std::invalid_argument.
class Question {
 public:
  Question(const std::string& operation, const ArrayView& result, const std::vector<Input>& inputs);

  [[nodiscard]] Judgement answer() const;

 private:
  /// All of it, or one entry of a stack for an operation that takes no batch.
  struct Part {
    FileCase given;
    Operand result;
  };

  void take_settings(const std::vector<Input>& inputs, std::map<std::string, ArrayView>& operands);
  void add_part(const std::string& operation, const std::map<std::string, ArrayView>& operands,
                const ArrayView& result);
  [[nodiscard]] Judgement answer_to(const Part& part) const;

  Parameters settings_;
  Habits habits_;
  std::optional<ScalarType> type_;
  std::vector<Part> parts_;
  std::vector<std::size_t> stack_;  ///< The axes through which the parts count.
};

Judgement judgement_of(const Verdict& verdict, ScalarType type);

}  // namespace vclcheck::api
