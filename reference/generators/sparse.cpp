#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

/// Entries are set in any order, and the last value for a column counts.
class SparseRow {
 public:
  using Entry = std::pair<std::size_t, double>;

  void set(std::size_t column, double value) { entries_.emplace_back(column, value); }

  const std::vector<Entry>& sorted() {
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.first < b.first; });
    const auto first_kept =
        std::unique(entries_.rbegin(), entries_.rend(),
                    [](const Entry& a, const Entry& b) { return a.first == b.first; });
    entries_.erase(entries_.begin(), first_kept.base());
    return entries_;
  }

 private:
  std::vector<Entry> entries_;
};
using SparseRows = std::vector<SparseRow>;

Operand compressed(const Order& order, SparseRows& rows) {
  Pattern pattern{order.extent, {0}, {}};
  std::vector<double> values;
  for (SparseRow& row : rows) {
    for (const auto& [column, value] : row.sorted()) {
      pattern.columns.push_back(static_cast<std::uint32_t>(column));
      values.push_back(value);
    }
    pattern.starts.push_back(static_cast<std::uint32_t>(values.size()));
  }
  return {array_of(order.type, Extent::vector(values.size()), values), std::move(pattern)};
}

Operand random_sparse(const Order& order) {
  const Parameters& p = order.parameters;
  Random& random = order.random;
  const std::size_t cols = order.extent.cols;
  const bool integers = p.text("values") == "integers";
  const auto draw = [&] {
    const double magnitude =
        integers ? static_cast<double>(1 + random.below(4)) : random.between(0.1, 1);
    return magnitude * random.sign();
  };
  SparseRows rows(order.extent.rows);
  if (order.extent.count() == 0) return compressed(order, rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // The last row keeps its entries: trailing empty rows meet a defect with a case of its own.
    if (p.flag("empty_rows") && i % 3 == 0 && i + 1 < rows.size()) continue;
    for (std::size_t left = 1 + random.below(2 * p.count("per_row") - 1); left > 0; --left) {
      const std::size_t column = random.below(cols);
      rows[i].set(column, draw());
    }
  }
  // So does a single entry in the first row that has any.
  SparseRow& first =
      *std::find_if(rows.begin(), rows.end(), [](SparseRow& row) { return !row.sorted().empty(); });
  if (const auto& entries = first.sorted(); entries.size() == 1)
    first.set((entries.front().first + 1) % cols, draw());
  for (std::size_t j = 0; p.flag("long_row") && j < cols; ++j) rows[rows.size() / 2].set(j, draw());
  return compressed(order, rows);
}

Operand dominant_sparse(const Order& order) {
  const std::size_t n = order.extent.rows;
  const bool symmetric = order.parameters.flag("symmetric");
  const bool last_alone = order.parameters.flag("last_alone");
  const std::size_t per_row = order.parameters.count("per_row");
  SparseRows rows(n);
  const auto join = [&](std::size_t i, std::size_t j, double scale) {
    const double value = scale * order.random.between(-1, 1);
    if (last_alone && std::max(i, j) == n - 1) return;
    rows[i].set(j, value);
    rows[j].set(i, symmetric ? value : scale * order.random.between(-1, 1));
  };
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t e = 0; e < per_row; ++e) join(i, order.random.below(n), 1);
  }
  // Small entries keep the diagonal even.
  for (std::size_t j = 0; order.parameters.flag("long_row") && j < n; ++j)
    join(n / 2, j, 4 / static_cast<double>(n + 4));
  for (std::size_t i = 0; i < n; ++i) {
    double sum = 0.5;
    for (const auto& entry : rows[i].sorted()) sum += std::abs(entry.second);
    rows[i].set(i, sum * order.random.between(1, 2));
  }
  return compressed(order, rows);
}

Operand laplacian_matrix(const Order& order) {
  const std::size_t n = order.extent.rows;
  const auto width = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(n))));
  SparseRows rows(n);
  for (std::size_t i = 0; i < n; ++i) {
    const auto join = [&](std::size_t other) {
      rows[i].set(other, -1);
      rows[other].set(i, -1);
    };
    rows[i].set(i, 4);
    if (i % width > 0) join(i - 1);
    if (i >= width) join(i - width);
  }
  return compressed(order, rows);
}

}  // namespace

bool has_full_row(const Generated& source) {
  const auto found = source.parameters.values.find("long_row");
  return found != source.parameters.values.end() && found->second == Value(true);
}

std::vector<Generator> sparse_generators() {
  using Kind = Generator::Makes;
  const Parameter per_row =
      Parameter::integer("per_row", "entries drawn per row, on average", 4, 1, 1e6);
  return {{"sparse",
           "random positions, and rows of varying length",
           Kind::Sparse,
           false,
           {per_row, Parameter::choice("values", "kind of values", {"uniform", "integers"}),
            Parameter::flag("empty_rows", "every third row is empty"),
            Parameter::flag("long_row", "the middle row is full")},
           random_sparse},
          {"sparse_dominant",
           "sparse, with a dominant positive diagonal",
           Kind::SparseSquare,
           false,
           {per_row, Parameter::flag("symmetric", "makes it positive definite"),
            Parameter::flag("last_alone", "the last row and column hold only the diagonal"),
            Parameter::flag("long_row", "the middle row and column are full")},
           dominant_sparse},
          {"laplacian",
           "the five-point stencil on a grid that is about square",
           Kind::SparseSquare,
           false,
           {},
           laplacian_matrix}};
}

}  // namespace vclcheck
