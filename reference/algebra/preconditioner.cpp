#include "reference/algebra/preconditioner.hpp"

#include "reference/cases/operation.hpp"

// After Saad, Iterative Methods for Sparse Linear Systems, chapter 10.
namespace vclcheck {
namespace preconditioner {

using contract::Preconditioning;

template <typename T>
using Inverse = std::function<std::vector<T>(std::vector<T>)>;

template <typename T>
struct Matrix {
  Pattern pattern;
  std::vector<T> values;

  /// With the entries for which `has(row, column)` holds, among a's or else among all.
  template <typename Has>
  Matrix(const Operand& a, bool among_all, Has has) : pattern{a.extent(), {0}, {}} {
    for (std::size_t i = 0; i < pattern.extent.rows; ++i) {
      const std::size_t first = a.pattern->starts[i];
      for (std::size_t e = 0;
           e < (among_all ? pattern.extent.cols : a.pattern->starts[i + 1] - first); ++e) {
        const std::size_t j = among_all ? e : a.pattern->columns[first + e];
        if (!has(i, j)) continue;
        pattern.columns.push_back(static_cast<std::uint32_t>(j));
        values.push_back(static_cast<T>(entry_of(a, i, j)));
      }
      pattern.starts.push_back(static_cast<std::uint32_t>(values.size()));
    }
  }
  explicit Matrix(const Operand& a, bool among_all = false)
      : Matrix(a, among_all, [](auto, auto) { return true; }) {}

  [[nodiscard]] std::vector<T> times(const std::vector<T>& x) const {
    std::vector<T> y(x.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
      for (std::size_t e = pattern.starts[i]; e < pattern.starts[i + 1]; ++e)
        y[i] += values[e] * x[pattern.columns[e]];
    }
    return y;
  }
};

template <typename T>
Inverse<T> incomplete_lu(Matrix<T> m) {
  const Pattern& p = m.pattern;
  std::vector<std::size_t> diagonal(p.extent.rows);
  for (std::size_t i = 0; i < diagonal.size(); ++i) {
    diagonal[i] = find_entry(p, i, i);
    if (diagonal[i] == p.starts[i + 1]) return nullptr;
    for (std::size_t e = p.starts[i]; e < diagonal[i]; ++e) {
      const std::size_t k = p.columns[e];
      m.values[e] /= m.values[diagonal[k]];
      for (std::size_t later = e + 1; m.values[e] != 0 && later < p.starts[i + 1]; ++later) {
        const std::size_t above = find_entry(p, k, p.columns[later]);
        if (above < p.starts[k + 1]) m.values[later] -= m.values[e] * m.values[above];
      }
    }
    if (m.values[diagonal[i]] == 0) return nullptr;
  }
  return [m = std::move(m), diagonal](std::vector<T> x) {
    const auto eliminate = [&](std::size_t i, std::size_t first, std::size_t end) {
      for (std::size_t e = first; e < end; ++e) x[i] -= m.values[e] * x[m.pattern.columns[e]];
    };
    for (std::size_t i = 0; i < x.size(); ++i) eliminate(i, m.pattern.starts[i], diagonal[i]);
    for (std::size_t i = x.size(); i-- > 0;) {
      eliminate(i, diagonal[i] + 1, m.pattern.starts[i + 1]);
      x[i] /= m.values[diagonal[i]];
    }
    return x;
  };
}

template <typename T>
Inverse<T> jacobi(const Operand& a) {
  return incomplete_lu(Matrix<T>(a, false, std::equal_to<>()));
}

template <typename T>
Inverse<T> unit_diagonal_ilu(const Operand& a) {
  Matrix<T> m(a);
  for (std::size_t i = 0; i < a.extent().rows; ++i) {
    for (std::size_t e = m.pattern.starts[i]; e < m.pattern.starts[i + 1]; ++e) {
      const std::size_t j = m.pattern.columns[e];
      m.values[e] = static_cast<T>(a.values[e] / sqrt(entry_of(a, i, i) * entry_of(a, j, j)));
    }
  }
  return incomplete_lu(std::move(m));
}

template <typename T>
Inverse<T> block_ilu(const Operand& a) {
  const auto block_of = [n = a.extent().rows](std::size_t i) {
    return ((i + 1) * Preconditioning::kBlocks - 1) / n;
  };
  return incomplete_lu(
      Matrix<T>(a, false, [&](auto i, auto j) { return block_of(i) == block_of(j); }));
}

template <typename T>
Inverse<T> row_scaling(Preconditioner kind, const Operand& a) {
  std::vector<T> norms;
  for (std::size_t i = 0; i < a.extent().rows; ++i) {
    Wide norm = 0;
    for (std::size_t e = a.pattern->starts[i]; e < a.pattern->starts[i + 1]; ++e) {
      const Wide size = abs(a.values[e]);
      if (kind == Preconditioner::RowMax) {
        norm = std::max(norm, size);
      } else {
        norm += kind == Preconditioner::RowL1 ? size : Wide(size * size);
      }
    }
    if (norm == 0) return nullptr;
    norms.push_back(static_cast<T>(kind == Preconditioner::RowL2 ? Wide(sqrt(norm)) : norm));
  }
  return [norms](std::vector<T> x) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] /= norms[i];
    return x;
  };
}

template <typename T>
Inverse<T> jacobi_sweeps(const Operand& a) {
  const Inverse<T> diagonal = jacobi<T>(a);
  if (!diagonal) return nullptr;
  return [diagonal, m = Matrix<T>(a)](const std::vector<T>& y) {
    std::vector<T> x(y.size());
    for (unsigned sweep = 0; sweep < Preconditioning::kSweeps; ++sweep) {
      std::vector<T> step = m.times(x);
      for (std::size_t i = 0; i < x.size(); ++i) step[i] = y[i] - step[i];
      step = diagonal(std::move(step));
      for (std::size_t i = 0; i < x.size(); ++i)
        x[i] += static_cast<T>(Preconditioning::kDamping) * step[i];
    }
    return x;
  };
}

/// Each row solves its normal equations, which the dominant diagonal keeps well-conditioned.
template <typename T>
Inverse<T> approximate_inverse(const Operand& a) {
  Matrix<T> m(a);
  const Pattern& p = m.pattern;
  for (std::size_t i = 0; i < p.extent.rows; ++i) {
    const std::size_t count = p.starts[i + 1] - p.starts[i];
    WideMatrix system = zeros(count, count + 1);
    for (std::size_t r = 0; r < count; ++r) {
      const std::size_t row = p.columns[p.starts[i] + r];
      system(r, count) = entry_of(a, row, i);
      for (std::size_t c = 0; c < count; ++c) {
        for (std::size_t e = p.starts[row]; e < p.starts[row + 1]; ++e)
          system(r, c) += a.values[e] * entry_of(a, p.columns[p.starts[i] + c], p.columns[e]);
      }
    }
    for (std::size_t r = 0; r < count * count; ++r) {
      const auto [pivot, row] = std::pair(r / count, r % count);
      const Wide factor = row == pivot ? Wide(0) : Wide(system(row, pivot) / system(pivot, pivot));
      for (std::size_t c = pivot; c <= count; ++c) system(row, c) -= factor * system(pivot, c);
    }
    for (std::size_t r = 0; r < count; ++r)
      m.values[p.starts[i] + r] = static_cast<T>(system(r, count) / system(r, r));
  }
  return [m](const std::vector<T>& y) { return m.times(y); };
}

}  // namespace preconditioner

bool is_unique(Preconditioner kind) {
  return kind < Preconditioner::Fspai;
}

std::string doubt_about(Preconditioner kind, const SparseTraits& traits) {
  using P = Preconditioner;
  if (kind <= P::RowL2) return "";
  if (!(traits.off_diagonal_share <= 1 && traits.least_diagonal > 0))
    return "this preconditioner is only known to be stable for a dominant positive diagonal";
  if ((kind == P::Ichol0 || kind == P::ChowPatelIcc || !is_unique(kind)) && !traits.is_symmetric())
    return "this preconditioner is for symmetric matrices";
  if ((kind == P::ChowPatelIlu || kind == P::ChowPatelIcc) && traits.levels > 200)
    return "its factors have over 200 levels, and would take too many sweeps";
  return "";
}

std::vector<Parameter> preconditioner_parameters() {
  return {Parameter::choice<Preconditioner>(
              "preconditioner",
              "from the left. Chow and Patel's run until they reach "
              "ILU(0) of a scaled to a unit diagonal; ilut and dynamic_spai drop nothing"),
          Parameter::flag("level_scheduling", "for the triangular solves of ilu0 and ilut")
              .incidental()};
}

void refine_preconditioner(Case& c) {
  const Preconditioner kind =
      contract::read<contract::Preconditioning>(c.parameters).preconditioner;
  if (kind == Preconditioner::DynamicSpai) require_size(c, "n", 1, 40);
  if (kind == Preconditioner::Ilut) require_size(c, "n", 1, 300);
  require_size(c, "n", 1, kMaxSparseOrder);
}

Effort effort_with_preconditioner(const Case& c) {
  Effort effort = usual_effort(c);
  const Preconditioner kind =
      contract::read<contract::Preconditioning>(c.parameters).preconditioner;
  const auto* a = std::get_if<Generated>(&c.sources.at("a"));
  if (a == nullptr || !a->parameters.has("per_row")) return effort;
  if (kind == Preconditioner::Spai || kind == Preconditioner::DynamicSpai ||
      kind == Preconditioner::Fspai) {
    const std::size_t n = c.parameters.count("n");
    const auto length = static_cast<double>(std::min(a->parameters.count("per_row"), n));
    effort.work = std::max(effort.work, static_cast<double>(n) * length * length * length);
  }
  return effort;
}

template <typename T>
preconditioner::Inverse<T> inverse_of(Preconditioner kind, const Operand& a) {
  using namespace preconditioner;
  using P = Preconditioner;
  switch (kind) {
    case P::None:
      return [](std::vector<T> y) { return y; };
    case P::Jacobi:
    case P::Fspai:
    case P::Amg:
    case P::SmoothedAmg:
      return jacobi<T>(a);
    case P::RowMax:
    case P::RowL1:
    case P::RowL2:
      return row_scaling<T>(kind, a);
    case P::JacobiSweeps:
      return jacobi_sweeps<T>(a);
    case P::Ilu0:
    case P::Ichol0:
      return incomplete_lu(Matrix<T>(a));
    case P::ChowPatelIlu:
    case P::ChowPatelIcc:
      return unit_diagonal_ilu<T>(a);
    case P::BlockIlu:
      return block_ilu<T>(a);
    case P::Ilut:
    case P::DynamicSpai:
      return incomplete_lu(Matrix<T>(a, true));
    case P::Spai:
      return approximate_inverse<T>(a);
  }
  throw std::logic_error("an unknown preconditioner");
}

template preconditioner::Inverse<float> inverse_of(Preconditioner, const Operand&);
template preconditioner::Inverse<double> inverse_of(Preconditioner, const Operand&);
template preconditioner::Inverse<Wide> inverse_of(Preconditioner, const Operand&);

}  // namespace vclcheck
