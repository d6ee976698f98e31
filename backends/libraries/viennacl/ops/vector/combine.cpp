#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/combinations.hpp"

// The functions behind ViennaCL's operators, which take every sign, reciprocal and place of a
// scalar.
namespace vclcheck::ops::combine {

namespace linalg = viennacl::linalg;
using contract::Coefficient;

/// Calls `use` with the four arguments that describe a coefficient.
template <typename T, typename Use>
void with_coefficient(const Coefficient& c, Use use) {
  switch (c.on) {
    case contract::Scalars::Host:
      return use(scalar_of<T>(c.value), 1, c.divides(), c.negates());
    case contract::Scalars::Device:
      return use(viennacl::scalar<T>(scalar_of<T>(c.value)), 1, c.divides(), c.negates());
  }
}

/// The three functions are for one term, for two, and for adding two.
template <typename T, typename Operand, typename Scale, typename Add, typename Accumulate>
void apply(const contract::Combine& call, Operand& result, const Operand& x, const Operand& y,
           Scale scale, Add add, Accumulate accumulate) {
  with_coefficient<T>(call.alpha, [&](const auto&... alpha) {
    if (!call.has_second()) return scale(result, x, alpha...);
    with_coefficient<T>(call.beta, [&](const auto&... beta) {
      call.accumulate ? accumulate(result, x, alpha..., y, beta...)
                      : add(result, x, alpha..., y, beta...);
    });
  });
}

#define VCLCHECK_OVERLOADS(name) [](auto&... arguments) { linalg::name(arguments...); }

template <typename T>
void combine(Job& job, const contract::Combine& call) {
  const Role second = call.has_second() ? call.second() : call.first();
  if (call.matrices) {
    auto result = matrix_of<T>(job, call.output());
    return apply<T>(call, result, matrix_of<T>(job, kA), matrix_of<T>(job, second),
                    VCLCHECK_OVERLOADS(am), VCLCHECK_OVERLOADS(ambm), VCLCHECK_OVERLOADS(ambm_m));
  }
  auto result = vector_of<T>(job, call.output());
  const auto x = vector_of<T>(job, kX);
  const auto y = vector_of<T>(job, second);
  if (!call.one_by_one)
    return apply<T>(call, result, x, y, VCLCHECK_OVERLOADS(av), VCLCHECK_OVERLOADS(avbv),
                    VCLCHECK_OVERLOADS(avbv_v));
  for (std::size_t i = 0; i < x.size(); ++i) {
    using Single = viennacl::scalar<T>;
    Single one = element_of(result, i);
    apply<T>(call, one, Single(element_of(x, i)), Single(element_of(y, i)), VCLCHECK_OVERLOADS(as),
             VCLCHECK_OVERLOADS(asbs), VCLCHECK_OVERLOADS(asbs_s));
    result[i] = static_cast<T>(one);
  }
}

#undef VCLCHECK_OVERLOADS

void run_combine(Job& job, const contract::Combine& call) {
  with_number(job.type(), [&](auto zero) { combine<decltype(zero)>(job, call); });
}

void run_rank_one(Job& job, const contract::RankOne& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto result = matrix_of<T>(job, kResult);
    with_coefficient<T>(call.alpha, [&](const auto&... alpha) {
      linalg::scaled_rank_1_update(result, alpha..., vector_of<T>(job, kX), vector_of<T>(job, kY));
    });
  });
}

const Implementation kCombine(for_numbers<contract::Combine>, run_combine);
const Implementation kRankOne(for_reals<contract::RankOne>, run_rank_one);

}  // namespace vclcheck::ops::combine
