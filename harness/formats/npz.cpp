// NumPy's .npz: a zip archive of .npy files. SciPy's save_npz keeps a sparse matrix in one.

#include <boost/algorithm/string.hpp>

#include "harness/base/text.hpp"
#include "harness/formats/entries.hpp"
#include "harness/formats/lines.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/formats/packed.hpp"

namespace vclcheck {
namespace {

Operand array_named(ZipArchive& archive, const std::string& name) {
  NpyGauge gauge;
  return parse_npy(archive.member(name + ".npy", gauge));
}

class SparseArchive {
 public:
  explicit SparseArchive(ZipArchive& archive)
      : archive_(archive),
        extent_(shape()),
        entries_(extent_, Symmetry::General, false, 0),
        data_(part("data")) {}

  Operand read() && {
    entries_.reserve(data_.values.extent.count());
    NpyGauge gauge;
    const std::string format = npy_text(archive_.member("format.npy", gauge));
    if (format == "csr" || format == "csc" || format == "bsr") {
      read_compressed(format == "csc");
    } else if (format == "coo") {
      read_coordinates();
    } else if (format == "dia") {
      read_diagonals();
    } else {
      throw FormatError(0, "has the sparse format " + excerpt(format) + "; save A.tocsr()");
    }
    Operand matrix = std::move(entries_).finish();
    if (!is_integer(data_.values.type) && data_.values.extent.count() > 0)
      matrix.values = in_type(matrix.values, data_.values.type);
    return matrix;
  }

 private:
  Operand part(const std::string& name) { return array_named(archive_, name); }

  static std::int64_t integer_in(const Array& list, std::size_t at) {
    if (!is_integer(list.type) || at >= list.components() || abs(list[at]) > 1e15)
      throw FormatError(0, "the parts of its sparse matrix do not fit together");
    return static_cast<std::int64_t>(list[at]);
  }

  static std::size_t index_in(const Array& list, std::size_t at) {
    const std::int64_t index = integer_in(list, at);
    if (index < 0) throw FormatError(0, "its sparse matrix has a negative index");
    return static_cast<std::size_t>(index);
  }

  Extent shape() {
    const Array sizes = part("shape").values;
    if (sizes.components() != 2) throw FormatError(0, "its sparse array is no matrix");
    return Extent::matrix(index_in(sizes, 0), index_in(sizes, 1));
  }

  void add(std::size_t at, std::size_t row, std::size_t col) {
    if (at >= data_.values.extent.count()) throw FormatError(0, "its sparse matrix lacks values");
    entries_.add(number_at(data_.values, at), row, col, 0);
  }

  /// Of blocks, if the values are a stack of them.
  void read_compressed(bool by_columns) {
    const Array starts = part("indptr").values;
    const Array indices = part("indices").values;
    const Extent all = data_.values.extent;
    const bool has_blocks = !data_.leading.empty() && matrices_in(data_.leading) > 0;
    const std::size_t height = has_blocks ? all.rows / matrices_in(data_.leading) : 1;
    const std::size_t width = has_blocks ? all.cols : 1;
    const std::size_t lines =
        by_columns ? extent_.cols : extent_.rows / std::max<std::size_t>(height, 1);
    for (std::size_t line = 0, e = 0; line < lines; ++line) {
      if (e != index_in(starts, line)) throw FormatError(0, "its indptr does not ascend from 0");
      for (; e < index_in(starts, line + 1); ++e) {
        const auto [row, col] = by_columns ? std::pair(index_in(indices, e), line)
                                           : std::pair(line, index_in(indices, e));
        for (std::size_t i = 0; i < height * width; ++i)
          add(e * height * width + i, row * height + i / width, col * width + i % width);
      }
    }
  }

  void read_coordinates() {
    const Array rows = part("row").values;
    const Array cols = part("col").values;
    for (std::size_t e = 0; e < data_.values.extent.count(); ++e)
      add(e, index_in(rows, e), index_in(cols, e));
  }

  /// Row d of the values holds diagonal offsets[d], by column.
  void read_diagonals() {
    const Array offsets = part("offsets").values;
    const Extent stored = data_.values.extent;
    for (std::size_t e = 0; e < stored.count(); ++e) {
      const std::size_t col = e % stored.cols;
      const auto row = static_cast<std::size_t>(static_cast<std::int64_t>(col) -
                                                integer_in(offsets, e / stored.cols));
      if (row < extent_.rows && col < extent_.cols) add(e, row, col);
    }
  }

  ZipArchive& archive_;
  Extent extent_;
  Entries entries_;
  Operand data_;
};

}  // namespace

Operand parse_npz(std::string_view content, const FileKeys& keys) {
  ZipArchive archive(content);
  std::vector<std::string> names;
  for (const std::string& name : archive.names()) {
    if (boost::ends_with(name, ".npy")) names.push_back(name.substr(0, name.size() - 4));
  }
  if (keys.array.empty() && contains(names, "format") && contains(names, "shape"))
    return SparseArchive(archive).read();
  return array_named(archive, names[chosen_array(names, keys)]);
}

}  // namespace vclcheck
