#include <type_traits>

#include <viennacl/compressed_compressed_matrix.hpp>
#include <viennacl/linalg/prod.hpp>

#include "backends/libraries/viennacl/ops/sparse/upload.hpp"

namespace vclcheck::ops::sparse {

constexpr const char* kNoSlicedEllTimesDense =
    "ViennaCL has no product of a sliced-ELL and a dense matrix";

template <typename T, typename Matrix>
void multiply(Job& job, const contract::Spmv& call, const Matrix& a) {
  const auto x = vector_of<T>(job, kX);
  auto result = vector_of<T>(job, kResult);
  job.timed([&] {
    viennacl::linalg::prod_impl(a, x, scalar_of<T>(call.alpha), result,
                                call.update ? scalar_of<T>(call.beta) : T{0});
  });
}

template <typename T, typename Matrix>
void upload_and_multiply(Job& job, const contract::Spmv& call) {
  Matrix a;
  upload<T>(job, operand_a(call.n, call.source), a);
  watch_all(job, kA, a.handle(), a.handle1(), a.handle2());
  multiply<T>(job, call, a);
}

template <typename T>
void times_vector(Job& job, const contract::Spmv& call) {
  if (call.format == SparseFormat::Csr4)
    return upload_and_multiply<T, viennacl::compressed_matrix<T, 4>>(job, call);
  if (call.format == SparseFormat::Csr8)
    return upload_and_multiply<T, viennacl::compressed_matrix<T, 8>>(job, call);
  if (call.format == SparseFormat::Dcsr)
    return upload_and_multiply<T, viennacl::compressed_compressed_matrix<T>>(job, call);
  with_format<T>(job, operand_a(call.n, call.source), call.format,
                 [&](const auto& a) { multiply<T>(job, call, a); });
}

template <typename T>
void times_dense(Job& job, const contract::Spmm& call) {
  auto result = matrix_of<T>(job, kResult);
  with_format<T>(job, operand_a(call.k, call.source), call.format, [&](const auto& a) {
    if constexpr (std::is_same_v<std::decay_t<decltype(a)>, viennacl::sliced_ell_matrix<T>>) {
      throw Unsupported(kNoSlicedEllTimesDense);
    } else {
      with_transposed(matrix_of<T>(job, kB), call.transposed, [&](const auto& b) {
        job.timed([&] { viennacl::linalg::prod_impl(a, b, result); });
      });
    }
  });
}

template <typename T>
void emit_result(Job& job, const viennacl::compressed_matrix<T>& result) {
  const auto [starts, columns, values] = contract::kSparseResult;
  job.emit(starts, ScalarType::U32, ViennaclMemory(result.handle1()), result.size1() + 1);
  job.emit(columns, ScalarType::U32, ViennaclMemory(result.handle2()), result.nnz());
  job.emit(values, job.type(), ViennaclMemory(result.handle()), result.nnz());
}

template <typename T>
void times_sparse(Job& job, const contract::Spgemm& call) {
  viennacl::compressed_matrix<T> a;
  viennacl::compressed_matrix<T> b;
  upload_input(job, operand_a(call.k, call.source), a);
  upload_input(job, {kB, contract::kSparseB, call.n, call.source}, b);
  viennacl::compressed_matrix<T> result;
  job.timed([&] { result = viennacl::linalg::prod(a, b); });
  emit_result(job, result);
}

/// A copy must keep its values when the original is overwritten.
template <typename T>
void copy_then_overwrite(Job& job, const contract::SparseCopy& call) {
  using Matrix = viennacl::compressed_matrix<T>;
  using By = contract::SparseCopy::By;
  Matrix original;
  upload<T>(job, operand_a(call.n, call.source), original);
  const auto start = [&] {
    switch (call.by) {
      case By::Constructor:
        return Matrix(original);
      case By::Assignment:
        return Matrix(original.size1(), original.size2());
      case By::AssignmentToEmpty:
        return Matrix();
    }
    throw std::logic_error("unknown way to copy");
  };
  Matrix copy = start();
  if (call.by != By::Constructor) copy = original;
  viennacl::vector_base<T> values(original.handle(), original.nnz(), 0, 1);
  values.clear();
  emit_result(job, copy);
}

void spmv(Job& job, const contract::Spmv& call) {
  visit_real(job.type(), [&](auto zero) { times_vector<decltype(zero)>(job, call); });
}

void spmm(Job& job, const contract::Spmm& call) {
  visit_real(job.type(), [&](auto zero) { times_dense<decltype(zero)>(job, call); });
}

void spgemm(Job& job, const contract::Spgemm& call) {
  visit_real(job.type(), [&](auto zero) { times_sparse<decltype(zero)>(job, call); });
}

void copy(Job& job, const contract::SparseCopy& call) {
  visit_real(job.type(), [&](auto zero) { copy_then_overwrite<decltype(zero)>(job, call); });
}

const Implementation kSpmv(
    [] {
      using F = SparseFormat;
      return for_reals<contract::Spmv>().only(&contract::Spmv::format, F::Csr, F::Coo, F::Ell,
                                              F::SlicedEll, F::Hyb, F::Csr4, F::Csr8, F::Dcsr);
    },
    spmv);
const Implementation kSpmm(
    [] {
      return for_reals<contract::Spmm>().only(&contract::Spmm::format, SparseFormat::Csr,
                                              SparseFormat::Coo, SparseFormat::Ell,
                                              SparseFormat::Hyb);
    },
    spmm);
const Implementation kSlicedEllSpmm(
    [] {
      return for_reals<contract::Spmm>()
          .only(&contract::Spmm::format, SparseFormat::SlicedEll)
          .hindered_by(kNoSlicedEllTimesDense);
    },
    spmm);
const Implementation kSpgemm(for_reals<contract::Spgemm>, spgemm);
const Implementation kSparseCopy(for_reals<contract::SparseCopy>, copy);

}  // namespace vclcheck::ops::sparse
