#include "backends/libraries/blas/binding.hpp"
#include "backends/libraries/column_major/factors.hpp"
#include "protocol/ops/spectral.hpp"

namespace vclcheck::blas::ops::eigenvalues {

using contract::Eigenvalues, contract::GeneralEigenvalues;

const Family kSyev = Family::hermitian("ev");
const Family kSyevd = Family::hermitian("evd");
const Family kSyevr = Family::hermitian("evr");
const Family kGeev = Family::lapack("geev");

Letter vectors_letter(bool values_only) {
  return values_only ? Letter::NoVectors : Letter::WithVectors;
}

/// syev and syevd, which leave the vectors in a.
void in_place(Job& job, const Eigenvalues& call) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix a = call.values_only ? copy_of_a.matrix() : copy_of_a_in(job, Eigenvalues::kVectors);
  const bool divides = call.routine != Eigenvalues::Routine::Syev;
  const Routine routine(divides ? kSyevd : kSyev, a.type);
  const Scratch reals(job, component_of(a.type), 1 + 5 * a.rows + 2 * a.rows * a.rows);
  const Scratch integers(job, routine.integer_type(), 3 + 5 * a.rows);
  const int info = with_workspace(job, [&](std::byte* work, Index length) {
    std::vector<Argument> arguments{vectors_letter(call.values_only),
                                    uplo_of(call.half),
                                    a.rows,
                                    a.data,
                                    a.ld,
                                    array_of(job, Eigenvalues::kValues),
                                    work,
                                    length};
    if (is_complex(a.type)) arguments.emplace_back(reals.data());
    if (is_complex(a.type) && divides) arguments.emplace_back(reals.matrix().rows);
    if (divides) arguments.insert(arguments.end(), {integers.data(), integers.matrix().rows});
    return routine.info(arguments);
  });
  require_convergence(routine.name().c_str(), info);
}

void by_representations(Job& job, const Eigenvalues& call) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix& a = copy_of_a.matrix();
  const Matrix z = call.values_only ? a : matrix_of(job, Eigenvalues::kVectors);
  const Routine syevr(kSyevr, a.type);
  const Scratch reals(job, component_of(a.type), 24 * a.rows);
  const Scratch integers(job, syevr.integer_type(), 10 * a.rows);
  const Scratch supports(job, syevr.integer_type(), 2 * a.rows);
  const Number zero(component_of(a.type));
  Index found = 0;
  const int info = with_workspace(job, [&](std::byte* work, Index length) {
    std::vector<Argument> arguments{vectors_letter(call.values_only),
                                    Letter::All,
                                    uplo_of(call.half),
                                    a.rows,
                                    a.data,
                                    a.ld,
                                    zero,
                                    zero,
                                    Index{1},
                                    a.rows,
                                    zero,
                                    &found,
                                    array_of(job, Eigenvalues::kValues),
                                    z.data,
                                    z.ld,
                                    supports.data(),
                                    work,
                                    length};
    if (is_complex(a.type)) arguments.insert(arguments.end(), {reals.data(), reals.matrix().rows});
    arguments.insert(arguments.end(), {integers.data(), integers.matrix().rows});
    return syevr.info(arguments);
  });
  require_convergence(syevr.name().c_str(), info);
  if (found != a.rows)
    throw std::runtime_error(syevr.name() + " found only " + std::to_string(found) +
                             " eigenvalues");
}

void of_any_matrix(Job& job, const GeneralEigenvalues& call) {
  const Scratch copy_of_a(job, matrix_of(job, contract::kA));
  const Matrix& a = copy_of_a.matrix();
  const Matrix v = call.values_only ? a : matrix_of(job, GeneralEigenvalues::kVectors);
  const Routine geev(kGeev, a.type);
  const Number no_left_vectors(a.type);
  const int info = with_workspace(job, [&](std::byte* work, Index length) {
    return geev.info({Letter::NoVectors, vectors_letter(call.values_only), a.rows, a.data, a.ld,
                      array_of(job, GeneralEigenvalues::kReal),
                      array_of(job, GeneralEigenvalues::kImaginary), no_left_vectors, Index{1},
                      v.data, v.ld, work, length});
  });
  require_convergence(geev.name().c_str(), info);
}

template <typename... Routines>
Offering<Eigenvalues> offering(Routines... routines) {
  return Offering<Eigenvalues>(all_types(), by_columns(kLayout))
      .only(&Eigenvalues::routine, routines...);
}

const Binding kByDivision(offering(Eigenvalues::Routine::Any, Eigenvalues::Routine::Syevd),
                          {kSyevd}, in_place);
const Binding kByIteration(offering(Eigenvalues::Routine::Syev), {kSyev}, in_place);
const Binding kByRepresentations(offering(Eigenvalues::Routine::Syevr), {kSyevr},
                                 by_representations);
const Binding kGeneral(Offering<GeneralEigenvalues>(real_types(), by_columns(kLayout)), {kGeev},
                       of_any_matrix);

}  // namespace vclcheck::blas::ops::eigenvalues
