#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/products.hpp"

namespace vclcheck::blas::ops::syrk {

using contract::Herk;
using contract::Syrk;

const Family kSyrk = Family::blas("syrk");
const Family kSyr2k = Family::blas("syr2k");
const Family kHerk = Family::blas("herk");
const Family kHer2k = Family::blas("her2k");

template <bool kHermitian>
void run(Job& job, const contract::RankUpdate& call) {
  const auto [a, b, c, uplo, op, k, alpha, beta] = RankUpdateArguments(job, call, kHermitian);
  if (call.two_factors) {
    const Routine update(kHermitian ? kHer2k : kSyr2k, job.type());
    update({uplo, op, c.rows, k, alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld});
  } else {
    const Routine update(kHermitian ? kHerk : kSyrk, job.type());
    update({uplo, op, c.rows, k, alpha, a.data, a.ld, beta, c.data, c.ld});
  }
}

const Binding kBySyrk(Offering<Syrk>(all_types(), kLayout).only(&Syrk::two_factors, false), {kSyrk},
                      run<false>);
const Binding kBySyr2k(Offering<Syrk>(all_types(), kLayout), {kSyr2k}, run<false>);
const Binding kByHerk(Offering<Herk>(complex_types(), kLayout).only(&Herk::two_factors, false),
                      {kHerk}, run<true>);
const Binding kByHer2k(Offering<Herk>(complex_types(), kLayout), {kHer2k}, run<true>);

}  // namespace vclcheck::blas::ops::syrk
