#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/column_major/mirror.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::blas::ops::svd {

using contract::Svd;

const Family kGesvd = Family::lapack("gesvd");
const Family kGesdd = Family::lapack("gesdd");
const Family kGesvj = Family::lapack("gesvj");

/// Without vectors, a routine still wants an address and a leading dimension.
Matrix vectors_in(const Job& job, const Svd& call, contract::Role role, const Matrix& unused) {
  return call.vectors == Svd::Vectors::None ? unused : matrix_of(job, role);
}

/// gesvd and gesdd, which give the adjoint of the right vectors.
void by_bidiagonal_form(Job& job, const Svd& call) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix& a = copy_of_a.matrix();
  const Index rank = std::min(a.rows, a.cols);
  const bool divides = call.routine != Svd::Routine::Gesvd;
  const Routine routine(divides ? kGesdd : kGesvd, a.type);
  const Letter wanted = std::array{Letter::All, Letter::ThinVectors, Letter::NoVectors}.at(
      static_cast<std::size_t>(call.vectors));
  const Scratch adjoint(job, a.type, call.vectors == Svd::Vectors::Full ? a.cols : rank, a.cols);
  const Matrix& vh = adjoint.matrix();
  const Matrix u = vectors_in(job, call, Svd::kLeft, vh);
  const Scratch values(job, component_of(a.type), rank);
  const Scratch reals(
      job, component_of(a.type),
      is_complex(a.type) ? rank * (7 + 5 * rank + 2 * std::max(a.rows, a.cols)) : 0);
  const Scratch integers(job, routine.integer_type(), 8 * rank);
  const int info = with_workspace(job, [&](std::byte* work, Index length) {
    std::vector<Argument> arguments{wanted, a.rows, a.cols,  a.data, a.ld, values.data(),
                                    u.data, u.ld,   vh.data, vh.ld,  work, length};
    if (!divides) arguments.insert(arguments.begin(), wanted);
    if (is_complex(a.type)) arguments.emplace_back(reals.data());
    if (divides) arguments.emplace_back(integers.data());
    return routine.info(arguments);
  });
  require_convergence(routine.name().c_str(), info);
  spread_diagonal(values, matrix_of(job, Svd::kSigma));
  if (call.vectors != Svd::Vectors::None) copy_adjoint(vh, matrix_of(job, Svd::kRight));
}

/// gesvj leaves the left vectors in a, and a factor of all the values in its workspace.
void by_rotations(Job& job, const Svd& call) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix& a = copy_of_a.matrix();
  const bool has_vectors = call.vectors != Svd::Vectors::None;
  const Matrix v = vectors_in(job, call, Svd::kRight, a);
  const Index length = std::max<Index>(6, a.rows + a.cols);
  const Scratch values(job, component_of(a.type), a.cols);
  const Scratch work(job, a.type, length);
  const Scratch reals(job, component_of(a.type), length);
  std::vector<Argument> arguments{Letter::General,
                                  has_vectors ? Letter::LeftVectors : Letter::NoVectors,
                                  has_vectors ? Letter::WithVectors : Letter::NoVectors,
                                  a.rows,
                                  a.cols,
                                  a.data,
                                  a.ld,
                                  values.data(),
                                  Index{0},
                                  v.data,
                                  v.ld};
  if (is_complex(a.type)) arguments.insert(arguments.end(), {work.data(), length});
  arguments.insert(arguments.end(), {reals.data(), length});
  const Routine gesvj(kGesvj, a.type);
  job.timed([&] { require_convergence(gesvj.name().c_str(), gesvj.info(arguments)); });
  visit_real(a.type, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> scaled = values.read<T>();
    const T factor = reals.read<T>().front();
    for (T& value : scaled) value *= factor;
    values.memory().write(0, scaled.size() * sizeof(T), scaled.data());
  });
  spread_diagonal(values, matrix_of(job, Svd::kSigma));
  if (has_vectors) copy(a, matrix_of(job, Svd::kLeft));
}

template <typename... Routines>
Offering<Svd> offering(Routines... routines) {
  return Offering<Svd>(all_types(), by_columns(kLayout)).only(&Svd::routine, routines...);
}

const Binding kByDivision(offering(Svd::Routine::Any, Svd::Routine::Gesdd), {kGesdd},
                          by_bidiagonal_form);
const Binding kByIteration(offering(Svd::Routine::Gesvd), {kGesvd}, by_bidiagonal_form);
const Binding kByRotations(offering(Svd::Routine::Gesvj)
                               .only(&Svd::wide, false)
                               .only(&Svd::vectors, Svd::Vectors::Thin, Svd::Vectors::None),
                           {kGesvj}, by_rotations);

}  // namespace vclcheck::blas::ops::svd
