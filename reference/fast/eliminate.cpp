#include "reference/fast/eliminate.hpp"

#include <algorithm>
#include <cmath>

#include "reference/fast/parallel.hpp"

namespace vclcheck::fast {
namespace {

constexpr std::size_t kLeaf = 16;

std::size_t split_point(std::size_t size) {
  return (size / 2 + kLeaf - 1) / kLeaf * kLeaf;
}

template <typename T>
void subtract_multiple(T* __restrict target, const T* __restrict source, T factor,
                       std::size_t count) {
  for (std::size_t j = 0; j < count; ++j) target[j] -= factor * source[j];
}

template <typename T>
void solve_unit_lower(Block<T> l, Block<T> b) {
  const std::size_t n = l.rows;
  if (n <= kLeaf) {
    for (std::size_t i = 1; i < n; ++i) {
      for (std::size_t k = 0; k < i; ++k) subtract_multiple(&b(i, 0), &b(k, 0), l(i, k), b.cols);
    }
    return;
  }
  const std::size_t h = split_point(n);
  solve_unit_lower(l.part(0, 0, h, h), b.part(0, 0, h, b.cols));
  multiply_into(l.part(h, 0, n - h, h), b.part(0, 0, h, b.cols), b.part(h, 0, n - h, b.cols),
                Terms::Subtracted);
  solve_unit_lower(l.part(h, h, n - h, n - h), b.part(h, 0, n - h, b.cols));
}

template <typename T>
void solve_upper(Block<T> u, Block<T> b) {
  const std::size_t n = u.rows;
  if (n <= kLeaf) {
    for (std::size_t i = n; i-- > 0;) {
      for (std::size_t k = n - 1; k > i; --k)
        subtract_multiple(&b(i, 0), &b(k, 0), u(i, k), b.cols);
      const T pivot = u(i, i);
      for (std::size_t j = 0; j < b.cols; ++j) b(i, j) /= pivot;
    }
    return;
  }
  const std::size_t h = split_point(n);
  solve_upper(u.part(h, h, n - h, n - h), b.part(h, 0, n - h, b.cols));
  multiply_into(u.part(0, h, h, n - h), b.part(h, 0, n - h, b.cols), b.part(0, 0, h, b.cols),
                Terms::Subtracted);
  solve_upper(u.part(0, 0, h, h), b.part(0, 0, h, b.cols));
}

/// Works on a contiguous copy of the panel: rows a power of two apart would share cache sets.
template <typename T>
void factorize_panel(Block<T> a, std::size_t first, std::size_t width,
                     std::vector<std::size_t>* order) {
  Matrix<T> panel(a.rows - first, width);
  for (std::size_t i = 0; i < panel.rows; ++i)
    std::copy_n(&a(first + i, first), width, &panel(i, 0));
  for (std::size_t k = 0; k < width; ++k) {
    std::size_t pivot = k;
    for (std::size_t i = k + 1; order != nullptr && i < panel.rows; ++i) {
      if (std::abs(panel(i, k)) > std::abs(panel(pivot, k))) pivot = i;
    }
    if (order != nullptr && pivot != k) {
      std::swap_ranges(&panel(k, 0), &panel(k, 0) + width, &panel(pivot, 0));
      std::swap_ranges(&a(first + k, 0), &a(first + k, 0) + a.cols, &a(first + pivot, 0));
      std::swap((*order)[first + k], (*order)[first + pivot]);
    }
    for (std::size_t i = k + 1; i < panel.rows; ++i) {
      const T factor = panel(i, k) /= panel(k, k);
      subtract_multiple(&panel(i, k) + 1, &panel(k, k) + 1, factor, width - k - 1);
    }
  }
  for (std::size_t i = 0; i < panel.rows; ++i)
    std::copy_n(&panel(i, 0), width, &a(first + i, first));
}

template <typename T>
void factorize_columns(Block<T> a, std::size_t first, std::size_t width,
                       std::vector<std::size_t>* order) {
  if (width <= kLeaf) return factorize_panel(a, first, width, order);
  const std::size_t h = split_point(width);
  const std::size_t next = first + h;
  factorize_columns(a, first, h, order);
  const Block<T> right = a.part(first, next, h, width - h);
  solve_unit_lower(a.part(first, first, h, h), right);
  multiply_into(a.part(next, first, a.rows - next, h), right,
                a.part(next, next, a.rows - next, width - h), Terms::Subtracted);
  factorize_columns(a, next, width - h, order);
}

}  // namespace

template <typename T>
void factorize(Block<T> a, std::vector<std::size_t>* order) {
  factorize_columns(a, 0, a.cols, order);
}

template <typename T>
void substitute(Block<T> factors, Block<T> b) {
  parallel_ranges(b.cols, 256, [&](std::size_t begin, std::size_t end) {
    // Leading zeros stay zero, which saves two thirds of this pass on an identity.
    std::size_t top = 0;
    while (top < b.rows && std::all_of(&b(top, begin), &b(top, begin) + (end - begin),
                                       [](T value) { return value == 0; }))
      ++top;
    const std::size_t rest = b.rows - top;
    if (rest > 0)
      solve_unit_lower(factors.part(top, top, rest, rest), b.part(top, begin, rest, end - begin));
    solve_upper(factors, b.part(0, begin, b.rows, end - begin));
  });
}

template void factorize(Block<float>, std::vector<std::size_t>*);
template void factorize(Block<double>, std::vector<std::size_t>*);
template void substitute(Block<float>, Block<float>);
template void substitute(Block<double>, Block<double>);

}  // namespace vclcheck::fast
