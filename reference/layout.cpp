#include "reference/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace vclcheck {
namespace {

constexpr std::size_t kViennaclPadding = 128;

Axis place_axis(std::size_t size, View view, std::size_t variety) {
  Axis axis{size, 0, 1, size, 0};
  if (view == View::Range || view == View::Slice) axis.start = 1 + variety % 5;
  if (view == View::Slice) axis.stride = 2 + variety % 2;
  if (view != View::Full) axis.parent = axis.position(size) + 2 + variety % 3;
  axis.padded = (axis.parent + kViennaclPadding - 1) / kViennaclPadding * kViennaclPadding;
  return axis;
}

/// Calls `visit(offset in the buffer, offset in the array, length)`, all in bytes.
template <typename Visit>
void for_each_run(const Placement& p, ScalarType type, Visit visit) {
  if (p.count() == 0) return;
  const std::size_t size = size_of(type);
  if (p.cols.size == 1 && p.row_step() == 1)
    return visit(p.offset(0, 0) * size, 0, p.count() * size);
  const std::size_t run = p.col_step() == 1 ? p.cols.size : 1;
  for (std::size_t i = 0; i < p.rows.size; ++i) {
    for (std::size_t j = 0; j < p.cols.size; j += run) {
      visit(p.offset(i, j) * size, (i * p.cols.size + j) * size, run * size);
    }
  }
}

// Finite, so that multiplying a guard by zero is harmless, and far from the usual data.
void write_guard(Buffer& buffer, std::size_t element) {
  const std::size_t parts = components_in(buffer.type);
  visit_number(buffer.type, [&](auto zero) {
    using T = decltype(zero);
    for (std::size_t i = element * parts; i < (element + 1) * parts; ++i) {
      const auto value =
          static_cast<T>((70001 + static_cast<std::int64_t>(i % 997)) * (i % 3 == 0 ? -1 : 1));
      std::memcpy(&buffer.bytes[i * sizeof(T)], &value, sizeof(T));
    }
  });
}

std::string describe_offset(const Placement& p, std::size_t offset) {
  if (offset >= p.padded_count()) {
    return fmt::format("element {} past the end of its buffer", offset - p.padded_count());
  }
  const std::size_t row = p.row_major ? offset / p.cols.padded : offset % p.rows.padded;
  const std::size_t col = p.row_major ? offset % p.cols.padded : offset / p.rows.padded;
  const std::string index = p.is_matrix ? fmt::format("({}, {})", row, col) : std::to_string(row);
  if (row >= p.rows.parent || col >= p.cols.parent) return "its padding at " + index;
  return fmt::format("element {}{}", index, p.view == View::Full ? "" : " of its parent");
}

}  // namespace

View view_for(const Parameters& parameters, std::size_t ordinal) {
  const std::string& name = parameters.text("view");
  if (name == "mixed") return std::array{View::Range, View::Slice, View::Full}.at(ordinal % 3);
  if (name == "range") return View::Range;
  if (name == "slice") return View::Slice;
  return name == "corner" ? View::Corner : View::Full;
}

Placement place(Extent extent, View view, bool row_major, std::size_t ordinal) {
  return {place_axis(extent.rows, view, ordinal),
          extent.is_matrix ? place_axis(extent.cols, view, ordinal + 3) : Axis{}, extent.is_matrix,
          row_major || !extent.is_matrix, view};
}

Placement place_packed(Extent extent, bool row_major) {
  const auto axis = [](std::size_t size) { return Axis{size, 0, 1, size, size}; };
  return {axis(extent.rows), axis(extent.cols), true, row_major, View::Full};
}

Buffer embed(const std::string& name, const Array& values, const Placement& placement) {
  Buffer buffer{name, values.type, placement,
                Bytes(placement.stored_count() * size_of(values.type))};
  for (std::size_t i = 0; placement.view != View::Full && i < placement.rows.parent; ++i) {
    for (std::size_t j = 0; j < placement.cols.parent; ++j) {
      write_guard(buffer, placement.parent_offset(i, j));
    }
  }
  for (std::size_t i = placement.padded_count(); i < placement.stored_count(); ++i) {
    write_guard(buffer, i);
  }
  for_each_run(placement, values.type,
               [&](std::size_t in_buffer, std::size_t in_array, std::size_t length) {
                 std::memcpy(&buffer.bytes[in_buffer], &values.bytes[in_array], length);
               });
  return buffer;
}

Array extract(const Buffer& buffer) {
  const Placement& p = buffer.placement;
  Array values(buffer.type, {p.rows.size, p.cols.size, p.is_matrix});
  for_each_run(p, buffer.type,
               [&](std::size_t in_buffer, std::size_t in_array, std::size_t length) {
                 std::memcpy(&values.bytes[in_array], &buffer.bytes[in_buffer], length);
               });
  return values;
}

std::string find_damage(const Buffer& sent, Buffer& returned, bool view_may_change) {
  if (view_may_change) {
    for_each_run(sent.placement, sent.type,
                 [&](std::size_t at, std::size_t /*in_array*/, std::size_t length) {
                   std::memcpy(&returned.bytes[at], &sent.bytes[at], length);
                 });
  }
  if (std::memcmp(sent.bytes.data(), returned.bytes.data(), sent.bytes.size()) == 0) return "";
  const auto first =
      std::mismatch(sent.bytes.begin(), sent.bytes.end(), returned.bytes.begin()).first;
  const auto offset = static_cast<std::size_t>(first - sent.bytes.begin()) / size_of(sent.type);
  return fmt::format("{} {} was changed: {}", view_may_change ? "the guard around" : "the input",
                     sent.name, describe_offset(sent.placement, offset));
}

}  // namespace vclcheck
