#include "api/judge/views.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vclcheck::api {
namespace {

static_assert(static_cast<int>(DataType::I8) == static_cast<int>(ScalarType::I8));

ScalarType type_in(const ArrayView& view) {
  return static_cast<ScalarType>(view.type);
}

void drop_first_axes(ArrayView& view, std::size_t count) {
  view.shape.erase(view.shape.begin(), view.shape.begin() + static_cast<std::ptrdiff_t>(count));
  view.strides.erase(view.strides.begin(),
                     view.strides.begin() + static_cast<std::ptrdiff_t>(count));
}

/// Of entry `index`, counted through the first `axes`.
const std::byte* address_in(const ArrayView& view, std::size_t axes, std::size_t index) {
  std::ptrdiff_t offset = 0;
  for (std::size_t axis = axes; axis-- > 0; index /= view.shape[axis])
    offset += static_cast<std::ptrdiff_t>(index % view.shape[axis]) * view.strides[axis];
  return static_cast<const std::byte*>(view.data) +
         offset * static_cast<std::ptrdiff_t>(size_of(type_in(view)));
}

}  // namespace

ArrayView checked(const std::string& name, ArrayView view) {
  const std::size_t count = matrices_in(view.shape);
  if (count > kMaxElements ||
      std::any_of(view.shape.begin(), view.shape.end(), [](auto n) { return n > kMaxElements; })) {
    throw std::invalid_argument(fmt::format("{} is {}; the limit is {} elements", name,
                                            fmt::join(view.shape, "x"), kMaxElements));
  }
  if (count > 0 && view.data == nullptr) throw std::invalid_argument(name + " is a null pointer");
  if (view.strides.empty()) {
    view.strides.assign(view.shape.size(), 1);
    for (std::size_t axis = view.shape.size(); axis-- > 1;)
      view.strides[axis - 1] = view.strides[axis] * static_cast<std::ptrdiff_t>(view.shape[axis]);
  }
  if (view.strides.size() != view.shape.size())
    throw std::invalid_argument(name + " needs one stride for each axis");
  return view;
}

Axes leading_axes(const ArrayView& view, std::size_t rank) {
  return {view.shape.begin(),
          view.shape.end() - static_cast<std::ptrdiff_t>(std::min(rank, view.shape.size()))};
}

Axes broadcast_together(Axes one, Axes other) {
  if (one.size() < other.size()) one.swap(other);
  Axes both = one;
  for (std::size_t i = 1; i <= other.size(); ++i) {
    std::size_t& size = both[both.size() - i];
    const std::size_t theirs = other[other.size() - i];
    if (size != theirs && size != 1 && theirs != 1) {
      throw std::invalid_argument(fmt::format("a stack of {} does not broadcast with one of {}",
                                              fmt::join(one, "x"), fmt::join(other, "x")));
    }
    if (size == 1) size = theirs;
  }
  return both;
}

ArrayView broadcast_to(ArrayView view, const Axes& leading, std::size_t rank) {
  const std::size_t own = leading_axes(view, rank).size();
  while (own > leading.size() && leading_axes(view, rank).size() > leading.size())
    drop_first_axes(view, 1);
  const std::size_t added = leading.size() - std::min(own, leading.size());
  view.shape.insert(view.shape.begin(), added, 1);
  view.strides.insert(view.strides.begin(), added, 0);
  for (std::size_t axis = 0; axis < leading.size(); ++axis) {
    if (view.shape[axis] == 1) view.strides[axis] = 0;
    view.shape[axis] = leading[axis];
  }
  return checked("a broadcast operand", std::move(view));
}

ArrayView entry_of(ArrayView view, std::size_t axes, std::size_t index) {
  view.data = address_in(view, axes, index);
  drop_first_axes(view, axes);
  return view;
}

Operand operand_of(const ArrayView& view) {
  const Axes& shape = view.shape;
  const std::size_t cols = shape.empty() ? 1 : shape.back();
  const std::size_t rows = matrices_in(leading_axes(view, 1));
  Array values(type_in(view), shape.size() < 2 ? Extent::vector(cols) : Extent::matrix(rows, cols));
  const auto size = static_cast<std::ptrdiff_t>(size_of(values.type));
  const std::ptrdiff_t step = shape.empty() ? size : view.strides.back() * size;
  const std::size_t run = step == size ? cols * size_of(values.type) : size_of(values.type);
  std::byte* to = values.bytes.data();
  for (std::size_t row = 0; row < rows && cols > 0; ++row) {
    const std::byte* const from = address_in(view, std::max<std::size_t>(shape.size(), 1) - 1, row);
    for (std::size_t i = 0; i < cols * size_of(values.type) / run; ++i, to += run)
      std::memcpy(to, from + static_cast<std::ptrdiff_t>(i) * step, run);
  }
  return {std::move(values), std::nullopt, false, leading_axes(view, 2)};
}

}  // namespace vclcheck::api
