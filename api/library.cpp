#include "api/judge/question.hpp"

namespace vclcheck {

Judgement judge(const std::string& operation, const ArrayView& result,
                const std::vector<Input>& inputs) {
  return api::Question(operation, result, inputs).answer();
}

}  // namespace vclcheck
