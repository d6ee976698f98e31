#pragma once

#include <boost/numeric/ublas/matrix_sparse.hpp>

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/sliced_ell_matrix.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/sparse.hpp"

namespace vclcheck::ops::sparse {

using contract::SparseFormat;
using contract::SparseSource;

/// A sparse operand, with what its three vectors do not tell.
struct Operand {
  Role role;
  contract::SparseRole vectors;
  std::size_t cols;
  SparseSource source;
};

inline Operand operand_a(std::size_t cols, SparseSource source) {
  return {kA, contract::kSparseA, cols, source};
}

/// Calls `use(row, column, value)` for the entries of a sparse operand, row by row.
template <typename T, typename Use>
void for_each_entry(const Job& job, const Operand& operand, Use use) {
  const auto starts = job.host_values<std::uint32_t>(operand.vectors.starts);
  const auto columns = job.host_values<std::uint32_t>(operand.vectors.columns);
  const auto values = job.host_values<T>(operand.vectors.values);
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (std::size_t e = starts[row]; e < starts[row + 1]; ++e)
      use(row, columns.at(e), values.at(e));
  }
}

/// Uploads through viennacl::copy, which converts to the matrix's format.
template <typename T, typename Matrix>
void upload(Job& job, const Operand& operand, Matrix& matrix) {
  const std::size_t rows = job.placement(operand.vectors.starts).count() - 1;
  switch (operand.source) {
    case SparseSource::Ublas: {
      boost::numeric::ublas::compressed_matrix<T> host(rows, operand.cols);
      for_each_entry<T>(job, operand,
                        [&](auto i, auto j, T value) { host.push_back(i, j, value); });
      return viennacl::copy(host, matrix);
    }
    case SparseSource::Map: {
      std::vector<std::map<unsigned, T>> host(rows);
      for_each_entry<T>(job, operand, [&](auto i, auto j, T value) { host[i][j] = value; });
      return viennacl::copy(
          viennacl::tools::const_sparse_matrix_adapter<T>(host, rows, operand.cols), matrix);
    }
  }
}

template <typename... Handles>
void watch_all(Job& job, Role role, const Handles&... handles) {
  (watch(job, role, handles), ...);
}

template <typename T, unsigned Alignment>
void upload_input(Job& job, const Operand& operand, viennacl::compressed_matrix<T, Alignment>& m) {
  upload<T>(job, operand, m);
  watch_all(job, operand.role, m.handle(), m.handle1(), m.handle2());
}

/// Calls `use` with the operand in `format`, which is one that the solvers take.
template <typename T, typename Use>
void with_format(Job& job, const Operand& operand, SparseFormat format, Use use) {
  switch (format) {
    case SparseFormat::Csr: {
      viennacl::compressed_matrix<T> m;
      upload_input(job, operand, m);
      return use(m);
    }
    case SparseFormat::Coo: {
      viennacl::coordinate_matrix<T> m;
      upload<T>(job, operand, m);
      watch_all(job, operand.role, m.handle(), m.handle12(), m.handle3());
      return use(m);
    }
    case SparseFormat::Ell: {
      viennacl::ell_matrix<T> m;
      upload<T>(job, operand, m);
      watch_all(job, operand.role, m.handle(), m.handle2());
      return use(m);
    }
    case SparseFormat::SlicedEll: {
      viennacl::sliced_ell_matrix<T> m;
      upload<T>(job, operand, m);
      watch_all(job, operand.role, m.handle(), m.handle1(), m.handle2(), m.handle3());
      return use(m);
    }
    case SparseFormat::Hyb: {
      viennacl::hyb_matrix<T> m;
      upload<T>(job, operand, m);
      watch_all(job, operand.role, m.handle(), m.handle2(), m.handle3(), m.handle4(), m.handle5());
      return use(m);
    }
    case SparseFormat::Csr4:
    case SparseFormat::Csr8:
    case SparseFormat::Dcsr:
    case SparseFormat::Dense:
      throw std::logic_error("this format is only for products with a vector");
  }
}

}  // namespace vclcheck::ops::sparse
