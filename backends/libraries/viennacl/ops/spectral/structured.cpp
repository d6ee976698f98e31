#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/fourier.hpp"

#ifdef VIENNACL_WITH_OPENCL
#include <viennacl/circulant_matrix.hpp>
#include <viennacl/hankel_matrix.hpp>
#include <viennacl/toeplitz_matrix.hpp>
#include <viennacl/vandermonde_matrix.hpp>
#endif

namespace vclcheck::ops::structured {

using contract::StructuredProduct;

#ifdef VIENNACL_WITH_OPENCL
constexpr const char* kObstacle = "";

template <typename T, typename Matrix>
void multiply(Job& job) {
  const viennacl::vector<T> y(vector_of<T>(job, kY));
  std::vector<T> entries(job.placement(kX).count());
  viennacl::copy(vector_of<T>(job, kX), entries);
  Matrix matrix(y.size(), y.size());
  viennacl::copy(entries, matrix);
  viennacl::vector<T> result(vector_of<T>(job, kResult));
  viennacl::linalg::prod_impl(matrix, y, result);
  assign_result<T>(job, kResult, result);
}

void run(Job& job, const StructuredProduct& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    switch (call.kind) {
      case StructuredProduct::Kind::Circulant:
        return multiply<T, viennacl::circulant_matrix<T>>(job);
      case StructuredProduct::Kind::Toeplitz:
        return multiply<T, viennacl::toeplitz_matrix<T>>(job);
      case StructuredProduct::Kind::Hankel:
        return multiply<T, viennacl::hankel_matrix<T>>(job);
      case StructuredProduct::Kind::Vandermonde:
        return multiply<T, viennacl::vandermonde_matrix<T>>(job);
    }
  });
}
#else
constexpr const char* kObstacle = "ViennaCL has structured matrices only for OpenCL";

void run(Job& /*job*/, const StructuredProduct& /*call*/) {
  throw Unsupported(kObstacle);
}
#endif

const Implementation kProduct([] { return for_reals<StructuredProduct>().hindered_by(kObstacle); },
                              run);

}  // namespace vclcheck::ops::structured
