#include "reference/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace vclcheck {
namespace {

Axis place_axis(std::size_t size, View view, std::size_t variety, bool may_stride) {
  Axis axis{size, 0, 1, size, 0};
  if (view == View::Range || view == View::Slice) axis.start = 1 + variety % 5;
  if (view == View::Slice && may_stride) axis.stride = 2 + variety % 2;
  if (view != View::Full) axis.parent = axis.position(size) + 2 + variety % 3;
  axis.padded = axis.parent;
  return axis;
}

/// `variety` differs for the two axes of each of three operands. Parents grow by whole blocks of
/// the padding, so that they still differ after it.
Axis scattered_axis(std::size_t size, std::size_t variety, bool may_stride, std::size_t padding) {
  constexpr std::array<std::size_t, 6> kStrides{2, 3, 4, 3, 4, 2};
  constexpr std::array<std::size_t, 6> kFurtherBlocks{0, 1, 2, 2, 3, 1};
  Axis axis{size, 5 + variety, may_stride ? kStrides.at(variety % 6) : 1, 0, 0};
  axis.padded = axis.parent = axis.position(size) + 2 + kFurtherBlocks.at(variety % 6) * padding;
  return axis;
}

/// Calls `visit(offset in the buffer, offset in the array, length)`, all in bytes.
template <typename Visit>
void for_each_run(const Placement& p, ScalarType type, Visit visit) {
  if (p.count() == 0) return;
  const std::size_t size = size_of(type);
  const bool in_one_piece = p.cols.size == 1 && p.row_step() == 1 && !p.backward;
  const std::size_t run = in_one_piece ? p.count() : (p.col_step() == 1 ? p.cols.size : 1);
  for (std::size_t matrix = 0; matrix < p.batch; ++matrix) {
    for (std::size_t i = 0; i < (in_one_piece ? 1 : p.rows.size); ++i) {
      for (std::size_t j = 0; j < p.cols.size; j += run) {
        visit((matrix * p.padded_count() + p.offset(i, j)) * size,
              (matrix * p.count() + i * p.cols.size + j) * size, run * size);
      }
    }
  }
}

// Finite, so that multiplying a guard by zero is harmless, and far from the usual data.
void write_guards(Array& stored, std::size_t first, std::size_t count) {
  const std::size_t parts = components_in(stored.type);
  const std::int64_t base = stored.type == ScalarType::F16 ? 7001 : 70001;
  const auto write = [&](auto put) {
    for (std::size_t i = first * parts; i < (first + count) * parts; ++i) {
      const bool negative = i % 3 == 0 && stored.type != ScalarType::U32;
      put(i, (base + static_cast<std::int64_t>(i % 997)) * (negative ? -1 : 1));
    }
  };
  if (is_short(stored.type))
    return write([&](std::size_t i, std::int64_t value) { stored.set(i, value); });
  visit_number(stored.type, [&](auto zero) {
    write([&](std::size_t i, std::int64_t value) {
      stored.put(i, static_cast<decltype(zero)>(value));
    });
  });
}

std::string describe_offset(const Placement& p, std::size_t offset) {
  const std::size_t end = p.batch * p.padded_count();
  if (offset >= end) return fmt::format("element {} past the end of its buffer", offset - end);
  offset %= p.padded_count();
  const std::size_t row = p.row_major ? offset / p.cols.padded : offset % p.rows.padded;
  const std::size_t col = p.row_major ? offset % p.cols.padded : offset / p.rows.padded;
  const std::string index = p.is_matrix ? fmt::format("({}, {})", row, col) : std::to_string(row);
  if (row >= p.rows.parent || col >= p.cols.parent) return "its padding at " + index;
  return fmt::format("element {}{}", index, p.view == View::Full ? "" : " of its parent");
}

}  // namespace

Placement place(Extent extent, const Wish& wish, const LayoutRules& rules) {
  Placement p;
  p.is_matrix = extent.is_matrix;
  p.row_major = !p.is_matrix || (wish.row_major && (wish.packed || !rules.column_major));
  p.view = wish.view;
  p.backward = wish.backward && !p.is_matrix;
  p.fenced = wish.fenced;
  p.batch = p.is_matrix ? wish.batch : 1;
  const auto axis_of = [&](std::size_t size, std::size_t variety, bool is_outer) {
    const bool may_stride = rules.strided_matrices || is_outer;
    return wish.scattered ? scattered_axis(size, variety, may_stride, rules.padding)
                          : place_axis(size, p.view, variety, may_stride);
  };
  p.rows = axis_of(extent.rows / p.batch, wish.ordinal, p.row_major);
  if (p.is_matrix) p.cols = axis_of(extent.cols, wish.ordinal + 3, !p.row_major);
  if (wish.packed) return p;
  if (!p.is_matrix && wish.gap > 0)
    p.rows = {p.rows.size, 0, 1 + wish.gap, p.rows.size * (1 + wish.gap), 0};
  const auto pad = [&](Axis& axis) {
    axis.padded = (axis.parent + rules.padding - 1) / rules.padding * rules.padding;
  };
  pad(p.rows);
  if (p.is_matrix) pad(p.cols);
  Axis& contiguous = p.row_major ? p.cols : p.rows;
  if (p.is_matrix) contiguous.padded += wish.gap;
  if (p.is_matrix && wish.odd_lead) contiguous.padded += 1 + contiguous.padded % 2;
  return p;
}

Buffer embed(const std::string& name, const Array& values, const Placement& p,
             const LayoutRules& rules) {
  Array stored(values.type, Extent::vector(p.stored_count()));
  const std::size_t end = p.batch * p.padded_count();
  if (rules.padding == 1 && p.padded_count() > p.count()) {
    write_guards(stored, 0, end);
  } else if (p.view != View::Full) {
    const auto [lines, along] = p.row_major ? std::pair{p.rows, p.cols} : std::pair{p.cols, p.rows};
    for (std::size_t line = 0; line < p.batch * lines.parent; ++line) {
      write_guards(stored,
                   line / lines.parent * p.padded_count() + line % lines.parent * along.padded,
                   along.parent);
    }
  }
  write_guards(stored, end, p.stored_count() - end);
  for_each_run(p, values.type,
               [&](std::size_t in_buffer, std::size_t in_array, std::size_t length) {
                 std::memcpy(&stored.bytes[in_buffer], &values.bytes[in_array], length);
               });
  return {name, values.type, p, std::move(stored.bytes)};
}

void surround_with_nan(Buffer& buffer) {
  if (is_integer(buffer.type)) return;
  Bytes all_bits_set(buffer.bytes.size(), std::byte{0xFF});
  for_each_run(buffer.placement, buffer.type,
               [&](std::size_t at, std::size_t /*in_array*/, std::size_t length) {
                 std::memcpy(&all_bits_set[at], &buffer.bytes[at], length);
               });
  buffer.bytes = std::move(all_bits_set);
}

Array extract(const Buffer& buffer) {
  const Placement& p = buffer.placement;
  Array values(buffer.type, {p.batch * p.rows.size, p.cols.size, p.is_matrix});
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
  if (sent.bytes.empty() ||
      std::memcmp(sent.bytes.data(), returned.bytes.data(), sent.bytes.size()) == 0)
    return "";
  const auto first =
      std::mismatch(sent.bytes.begin(), sent.bytes.end(), returned.bytes.begin()).first;
  const auto offset = static_cast<std::size_t>(first - sent.bytes.begin()) / size_of(sent.type);
  return fmt::format("{} {} was changed: {}", view_may_change ? "the guard around" : "the input",
                     sent.name, describe_offset(sent.placement, offset));
}

}  // namespace vclcheck
