#pragma once

#include "protocol/ops/sparse.hpp"

/// Iterative solvers for a sparse a of order n, and their preconditioners.
namespace vclcheck::contract {

/// An approximation M of a.
struct Preconditioning {
  enum class Kind {
    None,
    Jacobi,
    Ilu0,
    RowMax,  ///< This and the next two: the diagonal matrix of the rows' norms.
    RowL1,
    RowL2,
    JacobiSweeps,  ///< kSweeps of them from zero, damped by kDamping.
    BlockIlu,      ///< ILU(0) of kBlocks diagonal blocks; block i starts at row i n / kBlocks.
    Ichol0,
    ChowPatelIlu,  ///< This and the next: ILU(0) of a after symmetric scaling to a unit diagonal.
    ChowPatelIcc,
    Ilut,         ///< With nothing dropped.
    Spai,         ///< The inverse of M has a's pattern, and minimises norm_F(inverse(M) a - I).
    DynamicSpai,  ///< Its pattern grows until it is the inverse.
    Fspai,
    Amg,
    SmoothedAmg
  };
  static constexpr unsigned kSweeps = 3;
  static constexpr double kDamping = 0.75;
  static constexpr std::size_t kBlocks = 8;

  Kind preconditioner = Kind::None;
  bool level_scheduling = false;
  std::size_t levels = 0;  ///< The longest chain of rows that wait for each other in a factor.
  SparseFormat format = SparseFormat::Csr;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("preconditioner", preconditioner);
    visit("level_scheduling", level_scheduling);
    visit("levels", levels);
    visit("format", format);
    visit("n", n);
  }
};
constexpr auto names(Preconditioning::Kind /*any*/) {
  return choices("none", "jacobi", "ilu0", "row_max", "row_l1", "row_l2", "jacobi_sweeps",
                 "block_ilu", "ichol0", "chow_patel_ilu", "chow_patel_icc", "ilut", "spai",
                 "dynamic_spai", "fspai", "amg", "smoothed_amg");
}

/// result = the solution of M z = y.
struct Precondition : Preconditioning {
  static constexpr const char* kName = "precondition";
};

/// result = the solution of a z = y, from zero to a relative `residual` in at most `iterations`.
struct Iterative : Preconditioning {
  static constexpr const char* kName = "iterative";
  /// `MixedCg` iterates in float, and corrects in the case's type.
  enum class Method { Cg, Bicgstab, Gmres, MixedCg };
  Method method = Method::Cg;
  double residual = 0;
  std::size_t iterations = 0;
  std::size_t restart = 20;

  template <typename Visit>
  void fields(Visit&& visit) {
    Preconditioning::fields(visit);
    visit("method", method);
    visit("residual", residual);
    visit("iterations", iterations);
    visit("restart", restart);
  }
};
constexpr auto names(Iterative::Method /*any*/) {
  return choices("cg", "bicgstab", "gmres", "mixed_cg");
}

/// One level of algebraic multigrid. `roots` gets 1 for each point of a maximal set whose members
/// are over two edges apart, and else 2. `aggregates` gets the number of a root within two edges.
/// result = P y, where P spreads element j over aggregate j, and may then take one Jacobi sweep.
struct Coarsen {
  static constexpr const char* kName = "coarsen";
  static constexpr Role kRoots{"roots"};
  static constexpr Role kAggregates{"aggregates"};
  bool smoothed = false;
  std::size_t n = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("smoothed", smoothed);
    visit("n", n);
  }
};

}  // namespace vclcheck::contract
