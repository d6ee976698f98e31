#include <type_traits>

#include <viennacl/linalg/prod.hpp>

#include "backends/ops/sparse/upload.hpp"

namespace vclcheck::ops::sparse {

template <typename T>
void times_vector(Job& job) {
  const auto x = job.vector<T>("x");
  auto result = job.vector<T>("result");
  with_format<T>(job, [&](const auto& a) {
    job.timed([&] {
      if (job.parameters().flag("update")) {
        result += viennacl::linalg::prod(a, x);
      } else {
        result = viennacl::linalg::prod(a, x);
      }
    });
  });
}

template <typename T>
void times_dense(Job& job) {
  auto result = job.matrix<T>("result");
  with_format<T>(job, [&](const auto& a) {
    if constexpr (std::is_same_v<std::decay_t<decltype(a)>, viennacl::sliced_ell_matrix<T>>) {
      throw Unsupported("ViennaCL has no product of a sliced-ELL and a dense matrix");
    } else {
      with_transposed(job.matrix<T>("b"), job.parameters().flag("trans_b"), [&](const auto& b) {
        job.timed([&] { viennacl::linalg::prod_impl(a, b, result); });
      });
    }
  });
}

template <typename T>
void emit_result(Job& job, const viennacl::compressed_matrix<T>& result) {
  job.emit("result.starts", ScalarType::U32, result.handle1(), result.size1() + 1);
  job.emit("result.columns", ScalarType::U32, result.handle2(), result.nnz());
  job.emit("result.values", job.type(), result.handle(), result.nnz());
}

template <typename T>
void times_sparse(Job& job) {
  viennacl::compressed_matrix<T> a;
  viennacl::compressed_matrix<T> b;
  upload_input(job, "a", a);
  upload_input(job, "b", b);
  viennacl::compressed_matrix<T> result;
  job.timed([&] { result = viennacl::linalg::prod(a, b); });
  emit_result(job, result);
}

/// A copy must keep its values when the original is overwritten.
template <typename T>
void copy_then_overwrite(Job& job) {
  viennacl::compressed_matrix<T> original;
  upload<T>(job, "a", original);
  using Matrix = viennacl::compressed_matrix<T>;
  const std::string& by = job.parameters().text("by");
  const auto start = [&] {
    if (by == "constructor") return Matrix(original);
    return by == "assignment" ? Matrix(original.size1(), original.size2()) : Matrix();
  };
  Matrix copy = start();
  if (by != "constructor") copy = original;
  viennacl::vector_base<T> values(original.handle(), original.nnz(), 0, 1);
  values.clear();
  emit_result(job, copy);
}

const Implementation kTimesVector("spmv", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { times_vector<decltype(zero)>(job); });
});

const Implementation kTimesDense("spmm", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { times_dense<decltype(zero)>(job); });
});

const Implementation kTimesSparse("spgemm", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { times_sparse<decltype(zero)>(job); });
});

const Implementation kCopy("sparse_copy", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { copy_then_overwrite<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::sparse
