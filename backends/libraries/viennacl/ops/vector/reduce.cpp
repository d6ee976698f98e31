#include <viennacl/linalg/maxmin.hpp>
#include <viennacl/linalg/sum.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::ops::reduce {

template <typename T>
void reduce(Job& job, const contract::Reduce& call) {
  using Kind = contract::Reduce::Kind;
  const auto x = vector_of<T>(job, kX);
  switch (call.kind) {
    case Kind::Sum:
      return job.store<T>(kResult, {evaluate_scalar<T>(call.scalars, viennacl::linalg::sum(x))});
    case Kind::Min:
      return job.store<T>(kResult, {evaluate_scalar<T>(call.scalars, viennacl::linalg::min(x))});
    case Kind::Max:
      return job.store<T>(kResult, {evaluate_scalar<T>(call.scalars, viennacl::linalg::max(x))});
    case Kind::Argmax:
      return job.store<std::int64_t>(
          kResult, {static_cast<std::int64_t>(viennacl::linalg::index_norm_inf(x))});
  }
}

void run(Job& job, const contract::Reduce& call) {
  with_number(job.type(), [&](auto zero) { reduce<decltype(zero)>(job, call); });
}

const Implementation kReduce([] { return with_reductions(for_numbers<contract::Reduce>()); }, run);

}  // namespace vclcheck::ops::reduce
