#include "reference/algebra/complex.hpp"

namespace vclcheck {
namespace {

Array in_blocks(const Array& array, int sign_above) {
  if (!is_complex(array.type)) return array;
  const auto [rows, cols, is_matrix] = array.extent;
  Array blocks(component_of(array.type), Extent::matrix(2 * rows, 2 * cols));
  for (std::size_t e = 0; e < rows * cols; ++e) {
    const std::size_t corner = e / cols * 4 * cols + e % cols * 2;
    blocks.set(corner, array[2 * e]);
    blocks.set(corner + 1, sign_above * array[2 * e + 1]);
    blocks.set(corner + 2 * cols, -sign_above * array[2 * e + 1]);
    blocks.set(corner + 2 * cols + 1, array[2 * e]);
  }
  return blocks;
}

}  // namespace

void set_element(Array& array, std::size_t index, const WideScalar& value) {
  array.set(index * components_in(array.type), value.re);
  if (is_complex(array.type)) array.set(2 * index + 1, value.im);
}

Array conjugated(Array array) {
  for (std::size_t i = 1; is_complex(array.type) && i < array.components(); i += 2)
    array.set(i, -array[i]);
  return array;
}

Array interleaved(Array array) {
  if (!is_complex(array.type)) return array;
  array.extent = Extent::matrix(array.extent.rows, 2 * array.extent.cols);
  array.type = component_of(array.type);
  return array;
}

Array acting_on_columns(const Array& array) {
  return in_blocks(array, -1);
}

Array acting_on_rows(const Array& array) {
  return in_blocks(array, 1);
}

Array as_columns(const Array& array) {
  if (!is_complex(array.type)) return array;
  const std::size_t cols = array.extent.cols;
  return gather(interleaved(array), {2 * array.extent.rows, cols, array.extent.is_matrix},
                [cols](std::size_t i, std::size_t j) { return 2 * (i / 2 * cols + j) + i % 2; });
}

}  // namespace vclcheck
