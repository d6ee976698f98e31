#include "backends/libraries/viennacl/ops/iterative/preconditioners.hpp"

#include <viennacl/linalg/amg.hpp>
#include <viennacl/linalg/ichol.hpp>
#include <viennacl/linalg/ilu.hpp>
#include <viennacl/linalg/jacobi_precond.hpp>
#include <viennacl/linalg/row_scaling.hpp>
#ifdef VIENNACL_WITH_OPENCL
#include <viennacl/linalg/spai.hpp>
#endif

namespace vclcheck::ops::iterative {

namespace linalg = viennacl::linalg;
using contract::Preconditioning;
using Kind = Preconditioning::Kind;

template <typename T>
using Csr = viennacl::compressed_matrix<T>;

/// Some preconditioners keep references to their matrix and their tag.
template <typename T, typename Own, typename Matrix, typename Tag, typename... More>
Preconditioner<T> made(const std::shared_ptr<Matrix>& a, const Tag& given, More... more) {
  const auto tag = std::make_shared<const Tag>(given);
  const auto own = std::make_shared<Own>(*a, *tag, more...);
  if constexpr (std::is_same_v<Tag, linalg::amg_tag>) own->setup();
  return {[a, tag, own](viennacl::vector<T>& x) { own->apply(x); }};
}

template <typename T, typename Matrix>
std::shared_ptr<Matrix> uploaded(Job& job, std::size_t n) {
  auto a = std::make_shared<Matrix>();
  sparse::upload<T>(job, system_matrix(n), *a);
  return a;
}

template <typename T, typename Matrix>
Preconditioner<T> diagonal(Job& job, const Preconditioning& call) {
  const auto a = uploaded<T, Matrix>(job, call.n);
  if (call.preconditioner == Kind::Jacobi)
    return made<T, linalg::jacobi_precond<Matrix>>(a, linalg::jacobi_tag());
  const std::map<Kind, unsigned> norms{{Kind::RowMax, 0}, {Kind::RowL1, 1}, {Kind::RowL2, 2}};
  return made<T, linalg::row_scaling<Matrix>>(
      a, linalg::row_scaling_tag(norms.at(call.preconditioner)));
}

template <typename T>
Preconditioner<T> jacobi_sweeps(const std::shared_ptr<Csr<T>>& a) {
  return {[a](viennacl::vector<T>& y) {
    viennacl::vector<T> x(y.size());
    viennacl::vector<T> before(y.size());
    linalg::detail::amg::smooth_jacobi(Preconditioning::kSweeps, *a, x, before, y,
                                       static_cast<T>(Preconditioning::kDamping));
    y = x;
  }};
}

linalg::amg_tag multigrid(bool smoothed) {
  std::srand(1);  // It picks the roots at random.
  linalg::amg_tag tag;
  tag.set_jacobi_weight(Preconditioning::kDamping);
  if (smoothed) tag.set_interpolation_method(linalg::AMG_INTERPOLATION_METHOD_SMOOTHED_AGGREGATION);
  return tag;
}

template <typename T>
Preconditioner<T> approximate_inverse([[maybe_unused]] const std::shared_ptr<Csr<T>>& a,
                                      [[maybe_unused]] const Preconditioning& call) {
#ifdef VIENNACL_WITH_OPENCL
  if (call.preconditioner == Kind::Fspai)
    return made<T, linalg::fspai_precond<Csr<T>>>(a, linalg::fspai_tag());
  const linalg::spai_tag tag(32 * std::numeric_limits<T>::epsilon(), static_cast<unsigned>(call.n),
                             0, call.preconditioner == Kind::Spai);
  return made<T, linalg::spai_precond<Csr<T>>>(a, tag);
#else
  throw Unsupported("ViennaCL has sparse approximate inverses only for OpenCL");
#endif
}

template <typename T>
Preconditioner<T> preconditioner_of(Job& job, const Preconditioning& call) try {
  const auto a = [&] { return uploaded<T, Csr<T>>(job, call.n); };
  const linalg::chow_patel_tag converged(2 * call.levels + 2, call.levels);
  switch (call.preconditioner) {
    case Kind::None:
      return {[](viennacl::vector<T>& /*x*/) {}};
    case Kind::Jacobi:
    case Kind::RowMax:
    case Kind::RowL1:
    case Kind::RowL2:
      return call.format == contract::SparseFormat::Coo
                 ? diagonal<T, viennacl::coordinate_matrix<T>>(job, call)
                 : diagonal<T, Csr<T>>(job, call);
    case Kind::JacobiSweeps:
      return jacobi_sweeps<T>(a());
    case Kind::Ilu0:
      return made<T, linalg::ilu0_precond<Csr<T>>>(a(), linalg::ilu0_tag(call.level_scheduling));
    case Kind::BlockIlu:
      return made<T, linalg::block_ilu_precond<Csr<T>, linalg::ilu0_tag>>(a(), linalg::ilu0_tag(),
                                                                          Preconditioning::kBlocks);
    case Kind::Ichol0:
      return made<T, linalg::ichol0_precond<Csr<T>>>(a(), linalg::ichol0_tag());
    case Kind::ChowPatelIlu:
      return made<T, linalg::chow_patel_ilu_precond<Csr<T>>>(a(), converged);
    case Kind::ChowPatelIcc:
      return made<T, linalg::chow_patel_icc_precond<Csr<T>>>(a(), converged);
    case Kind::Ilut:
      return made<T, linalg::ilut_precond<Csr<T>>>(
          a(), linalg::ilut_tag(static_cast<unsigned>(call.n), 0, call.level_scheduling));
    case Kind::Spai:
    case Kind::DynamicSpai:
    case Kind::Fspai:
      return approximate_inverse<T>(a(), call);
    case Kind::Amg:
    case Kind::SmoothedAmg:
      return made<T, linalg::amg_precond<Csr<T>>>(
          a(), multigrid(call.preconditioner == Kind::SmoothedAmg));
  }
  throw std::logic_error("unknown preconditioner");
} catch (const linalg::amg_coarse_problem_too_large_exception&) {
  throw Unsupported("ViennaCL's multigrid refuses a matrix of over 50 unconnected parts");
}

void precondition(Job& job, const contract::Precondition& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    viennacl::vector<T> y(vector_of<T>(job, kY));
    preconditioner_of<T>(job, call).apply(y);
    assign_result<T>(job, kResult, y);
  });
}

template <typename T>
void interpolate(Job& job, const contract::Coarsen& call) {
  namespace amg = linalg::detail::amg;
  Csr<T> a;
  sparse::upload_input(job, system_matrix(call.n), a);
  linalg::amg_tag tag = multigrid(call.smoothed);
  amg::amg_level_context level;
  level.resize(a.size1(), a.nnz());
  amg::amg_coarse(a, level, tag);
  assign_result<unsigned>(job, contract::Coarsen::kRoots, level.point_types_);
  assign_result<unsigned>(job, contract::Coarsen::kAggregates, level.coarse_id_);
  Csr<T> interpolation(viennacl::traits::context(a));
  amg::amg_interpol(a, interpolation, level, tag);
  const Axis& y = job.placement(kY).rows;
  const viennacl::vector_base<T> leading(handle_of(job, kY), interpolation.size2(), y.start,
                                         y.stride);
  vector_of<T>(job, kResult) = linalg::prod(interpolation, leading);
}

void coarsen(Job& job, const contract::Coarsen& call) {
  visit_real(job.type(), [&](auto zero) { interpolate<decltype(zero)>(job, call); });
}

const Implementation kPrecondition(for_reals<contract::Precondition>, precondition);
const Implementation kCoarsen(for_reals<contract::Coarsen>, coarsen);

}  // namespace vclcheck::ops::iterative
