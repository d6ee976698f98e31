#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/products.hpp"

namespace vclcheck::blas::ops::gemm {

const Family kGemm = Family::blas("gemm");

void run(Job& job, const contract::Gemm& call) {
  const auto [a, b, c, op_a, op_b, k] = GemmArguments(job, call);
  const Number alpha(job.type(), call.alpha);
  const Number beta(job.type(), call.beta);
  const Routine gemm(kGemm, job.type());
  for (Index i = 0; i < c.batch; ++i)
    gemm({op_a, op_b, c.rows, c.cols, k, alpha, a[i].data, a.ld, b[i].data, b.ld, beta, c[i].data,
          c.ld});
}

const Binding kBinding(Offering<contract::Gemm>(all_types(), kLayout), {kGemm}, run);

}  // namespace vclcheck::blas::ops::gemm
