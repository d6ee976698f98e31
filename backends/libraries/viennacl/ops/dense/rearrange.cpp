#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

// Operations that move elements and compute nothing.
namespace vclcheck::ops::rearrange {

/// On OpenCL, row, column and diag borrow the kernel that scales a vector, with the grid of its
/// last launch. That is empty after a case with an empty vector, which must not decide this one.
template <typename T>
void renew_borrowed_grid() {
#ifdef VIENNACL_WITH_OPENCL
  const viennacl::vector<T> source(1);
  viennacl::vector<T> target(1);
  target = source * T{1};
#endif
}

template <typename T>
void extract_part(Job& job, const contract::Extract& call) {
  using Part = contract::Extract::Part;
  const auto a = matrix_of<T>(job, kA);
  auto result = vector_of<T>(job, kResult);
  const auto index = static_cast<int>(call.index);
  renew_borrowed_grid<T>();
  switch (call.part) {
    case Part::Row:
      result = viennacl::row(a, static_cast<unsigned>(index));
      break;
    case Part::Column:
      result = viennacl::column(a, static_cast<unsigned>(index));
      break;
    case Part::Diagonal:
      result = viennacl::diag(a, index);
      break;
  }
}

void transpose(Job& job, const contract::Transpose& /*call*/) {
  with_number(job.type(), [&](auto zero) {
    const auto a = matrix_of<decltype(zero)>(job, kA);
    auto result = matrix_of<decltype(zero)>(job, kResult);
    if (job.placement(kResult).view == View::Full && a.size1() != a.size2()) {
      // The assignment would give a whole matrix new memory, and then make this call.
      viennacl::linalg::trans(viennacl::trans(a), result);
    } else {
      result = viennacl::trans(a);
    }
  });
}

const Implementation kTranspose(for_numbers<contract::Transpose>, transpose);

void extract(Job& job, const contract::Extract& call) {
  with_number(job.type(), [&](auto zero) { extract_part<decltype(zero)>(job, call); });
}

const Implementation kExtract(for_numbers<contract::Extract>, extract);

void diagonal(Job& job, const contract::Diagonal& call) {
  with_number(job.type(), [&](auto zero) {
    const auto x = vector_of<decltype(zero)>(job, kX);
    auto result = matrix_of<decltype(zero)>(job, kResult);
    renew_borrowed_grid<decltype(zero)>();
    result = viennacl::diag(x, static_cast<int>(call.index));
  });
}

const Implementation kDiagonal(for_numbers<contract::Diagonal>, diagonal);

}  // namespace vclcheck::ops::rearrange
