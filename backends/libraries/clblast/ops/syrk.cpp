#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/products.hpp"

namespace vclcheck::clblast::syrk_op {

using contract::Herk;
using contract::Syrk;

constexpr auto kSyrk = CLBLAST_ALL(syrk);
constexpr auto kSyr2k = CLBLAST_ALL(syr2k);
constexpr auto kHerk = CLBLAST_COMPLEX(herk);
constexpr auto kHer2k = CLBLAST_COMPLEX(her2k);

template <typename OneFactor, typename TwoFactors>
void update(const Job& job, const contract::RankUpdate& call, CLBlastTranspose transpose,
            const OneFactor& one_factor, const TwoFactors& two_factors) {
  const auto [rows, cols] = shape(job, kA);
  const std::tuple form(layout(job, kResult), triangle(call.half),
                        call.transposed ? transpose : CLBlastTransposeNo,
                        call.transposed ? cols : rows, call.transposed ? rows : cols);
  if (call.two_factors) {
    enqueue(job, two_factors, form, call.alpha, operand(job, kA), operand(job, kB), call.beta,
            operand(job, kResult));
  } else {
    enqueue(job, one_factor, form, call.alpha, operand(job, kA), call.beta, operand(job, kResult));
  }
}

void symmetric(Job& job, const Syrk& call) {
  update(job, call, CLBlastTransposeYes, kSyrk, kSyr2k);
}

void hermitian(Job& job, const Herk& call) {
  update(job, call, CLBlastTransposeConjugate, kHerk, kHer2k);
}

const Implementation kSymmetric([] { return offering<Syrk>(kSyrk); }, symmetric);
const Implementation kHermitian([] { return offering<Herk>(kHerk); }, hermitian);

}  // namespace vclcheck::clblast::syrk_op
