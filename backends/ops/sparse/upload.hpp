#pragma once

#include <boost/numeric/ublas/matrix_sparse.hpp>

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/sliced_ell_matrix.hpp>

#include "backends/worker/operands.hpp"

namespace vclcheck::ops::sparse {

/// Calls `use(row, column, value)` for the entries of a sparse operand, row by row.
template <typename T, typename Use>
void for_each_entry(const Job& job, const std::string& name, Use use) {
  const auto starts = job.host_values<std::uint32_t>(name + ".starts");
  const auto columns = job.host_values<std::uint32_t>(name + ".columns");
  const auto values = job.host_values<T>(name + ".values");
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (std::size_t e = starts[row]; e < starts[row + 1]; ++e)
      use(row, columns.at(e), values.at(e));
  }
}

/// Uploads through viennacl::copy, which converts to the matrix's format.
template <typename T, typename Matrix>
void upload(Job& job, const std::string& name, Matrix& matrix) {
  const std::size_t rows = job.placement(name + ".starts").count() - 1;
  const std::size_t cols = job.parameters().count(name + ".cols");
  if (job.parameters().has("source") && job.parameters().text("source") == "ublas") {
    boost::numeric::ublas::compressed_matrix<T> host(rows, cols);
    for_each_entry<T>(job, name, [&](auto i, auto j, T value) { host.push_back(i, j, value); });
    viennacl::copy(host, matrix);
  } else {
    std::vector<std::map<unsigned, T>> host(rows);
    for_each_entry<T>(job, name, [&](auto i, auto j, T value) { host[i][j] = value; });
    viennacl::copy(viennacl::tools::const_sparse_matrix_adapter<T>(host, rows, cols), matrix);
  }
}

template <typename... Memory>
void watch_all(Job& job, const std::string& name, const Memory&... memory) {
  (job.watch(name, memory), ...);
}

template <typename T>
void upload_input(Job& job, const std::string& name, viennacl::compressed_matrix<T>& m) {
  upload<T>(job, name, m);
  watch_all(job, name, m.handle(), m.handle1(), m.handle2());
}

/// Calls `use` with operand `a` in the case's format.
template <typename T, typename Use>
void with_format(Job& job, Use use) {
  const std::string& format = job.parameters().text("format");
  if (format == "csr") {
    viennacl::compressed_matrix<T> m;
    upload_input(job, "a", m);
    use(m);
  } else if (format == "coo") {
    viennacl::coordinate_matrix<T> m;
    upload<T>(job, "a", m);
    watch_all(job, "a", m.handle(), m.handle12(), m.handle3());
    use(m);
  } else if (format == "ell") {
    viennacl::ell_matrix<T> m;
    upload<T>(job, "a", m);
    watch_all(job, "a", m.handle(), m.handle2());
    use(m);
  } else if (format == "sliced_ell") {
    viennacl::sliced_ell_matrix<T> m;
    upload<T>(job, "a", m);
    watch_all(job, "a", m.handle(), m.handle1(), m.handle2(), m.handle3());
    use(m);
  } else {
    viennacl::hyb_matrix<T> m;
    upload<T>(job, "a", m);
    watch_all(job, "a", m.handle(), m.handle2(), m.handle3(), m.handle4(), m.handle5());
    use(m);
  }
}

}  // namespace vclcheck::ops::sparse
