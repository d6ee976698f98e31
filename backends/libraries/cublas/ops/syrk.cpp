#include "backends/libraries/column_major/products.hpp"
#include "backends/libraries/cublas/routine.hpp"

namespace vclcheck::cublas::ops::syrk {

using contract::Herk;
using contract::Syrk;

constexpr auto kSyrk = VCLCHECK_SDCZ(cublas, syrk);
constexpr auto kSyr2k = VCLCHECK_SDCZ(cublas, syr2k);
constexpr auto kHerk = VCLCHECK_CZ(cublas, herk);
constexpr auto kHer2k = VCLCHECK_CZ(cublas, her2k);

template <typename Contract, const auto& kOneFactor, const auto& kTwoFactors>
void run(Job& job, const Contract& call) {
  const auto [a, b, c, uplo, op, k, alpha, beta] =
      RankUpdateArguments(job, call, std::is_same_v<Contract, Herk>);
  if (call.two_factors) {
    kTwoFactors(job.type(), uplo, op, c.rows, k, alpha, a.data, a.ld, b.data, b.ld, beta, c.data,
                c.ld);
  } else {
    kOneFactor(job.type(), uplo, op, c.rows, k, alpha, a.data, a.ld, beta, c.data, c.ld);
  }
}

const Implementation kSymmetric([] { return Offering<Syrk>(all_types(), kLayout); },
                                run<Syrk, kSyrk, kSyr2k>);
const Implementation kHermitian([] { return Offering<Herk>(complex_types(), kLayout); },
                                run<Herk, kHerk, kHer2k>);

}  // namespace vclcheck::cublas::ops::syrk
