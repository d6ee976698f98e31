#include "reference/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/fast/parallel.hpp"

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

Extent extent_of(const Placement& p) {
  return {p.batch * p.rows.size, p.cols.size, p.is_matrix};
}

/// Rows are counted through the whole batch.
std::size_t start_of_row(const Placement& p, std::size_t row) {
  return row / p.rows.size * p.padded_count() + p.offset(row % p.rows.size, 0);
}

/// Whether the elements follow each other as in an Array.
bool is_in_one_piece(const Placement& p) {
  return !p.backward && p.row_step() == p.cols.size && (p.col_step() == 1 || p.cols.size == 1) &&
         (p.batch == 1 || p.padded_count() == p.count());
}

/// For rows whose elements lie apart. A few rows go at a time, so that both sides of a
/// transposition use whole cache lines.
template <std::size_t Size, typename Visit>
void for_each_element(const Placement& p, std::size_t begin, std::size_t end, Visit visit) {
  constexpr std::size_t kRows = 16;
  const std::size_t cols = p.cols.size;
  const std::size_t step = p.col_step();
  for (std::size_t top = begin; top < end; top += kRows) {
    const std::size_t rows = std::min(kRows, end - top);
    std::array<std::size_t, kRows> starts{};
    for (std::size_t i = 0; i < rows; ++i) starts[i] = start_of_row(p, top + i);
    for (std::size_t j = 0; j < cols; ++j) {
      for (std::size_t i = 0; i < rows; ++i)
        visit((starts[i] + j * step) * Size, ((top + i) * cols + j) * Size, Size);
    }
  }
}

/// Calls `visit(offset in the buffer, offset in the array, length)`, all in bytes, on several
/// threads.
template <typename Visit>
void for_each_run(const Placement& p, ScalarType type, Visit visit) {
  if (p.count() == 0) return;
  const std::size_t size = size_of(type);
  const std::size_t line = p.cols.size * size;
  const std::size_t grain = std::max<std::size_t>((std::size_t{1} << 23U) / line, 16);
  fast::parallel_ranges(p.batch * p.rows.size, grain, [&](std::size_t begin, std::size_t end) {
    if (is_in_one_piece(p))
      return visit(p.first() * size + begin * line, begin * line, (end - begin) * line);
    if (p.col_step() == 1 && p.cols.size > 1) {
      for (std::size_t i = begin; i < end; ++i) visit(start_of_row(p, i) * size, i * line, line);
      return;
    }
    if (size == 1) return for_each_element<1>(p, begin, end, visit);
    if (size == 2) return for_each_element<2>(p, begin, end, visit);
    if (size == 4) return for_each_element<4>(p, begin, end, visit);
    if (size == 8) return for_each_element<8>(p, begin, end, visit);
    for_each_element<16>(p, begin, end, visit);
  });
}

// Finite, so that multiplying a guard by zero is harmless, and far from the usual data.
void write_guards(Array& stored, std::size_t first, std::size_t count) {
  const std::size_t parts = components_in(stored.type);
  const bool is_byte = size_of(stored.type) == 1;
  const std::int64_t base = is_byte ? 61 : (stored.type == ScalarType::F16 ? 7001 : 70001);
  const auto write = [&](auto put) {
    for (std::size_t i = first * parts; i < (first + count) * parts; ++i) {
      const bool negative = i % 3 == 0 && stored.type != ScalarType::U32;
      put(i, (base + static_cast<std::int64_t>(is_byte ? i % 59 : i % 997)) * (negative ? -1 : 1));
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
  p.spread = wish.spread;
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
  Axis& lines = p.row_major ? p.rows : p.cols;
  lines.start += wish.skipped;
  lines.parent += wish.skipped;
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

void surround(Buffer& buffer, Surround with) {
  if (is_integer(buffer.type) && with == Surround::NotANumber) return;
  Bytes guarded(buffer.bytes.size(), std::byte{0xFF});
  if (with != Surround::NotANumber) {
    const Format format = format_of(buffer.type);
    const Wide end = with == Surround::Highest ? format.highest : format.lowest;
    Array one(component_of(buffer.type), Extent::vector(1));
    one.set(0, is_integer(one.type) || one.type == ScalarType::E4M3 ? end : end * HUGE_VAL);
    for (std::size_t i = 0; i < guarded.size(); i += one.bytes.size())
      std::copy(one.bytes.begin(), one.bytes.end(), &guarded[i]);
  }
  for_each_run(buffer.placement, buffer.type,
               [&](std::size_t at, std::size_t /*in_array*/, std::size_t length) {
                 std::memcpy(&guarded[at], &buffer.bytes[at], length);
               });
  buffer.bytes = std::move(guarded);
}

Array extract(const Buffer& buffer) {
  Array values(buffer.type, extent_of(buffer.placement));
  for_each_run(buffer.placement, buffer.type,
               [&](std::size_t in_buffer, std::size_t in_array, std::size_t length) {
                 std::memcpy(&values.bytes[in_array], &buffer.bytes[in_buffer], length);
               });
  return values;
}

Array extract(Buffer&& buffer) {
  const Placement& p = buffer.placement;
  if (!is_in_one_piece(p) || p.first() != 0) return extract(buffer);
  Array values(buffer.type, {});
  values.extent = extent_of(p);
  values.bytes = std::move(buffer.bytes);
  values.bytes.resize(values.extent.count() * size_of(values.type));
  return values;
}

std::optional<std::size_t> first_damaged_byte(const Buffer& sent, const Bytes& returned,
                                              bool view_may_change) {
  const std::shared_ptr<const Bytes> content = sent.content();
  const std::size_t size = size_of(sent.type);
  std::optional<std::size_t> found;
  std::size_t done = 0;
  const auto compare_up_to = [&](std::size_t end) {
    const std::byte* const before = content->data();
    if (!found && end > done && std::memcmp(before + done, &returned[done], end - done) != 0)
      found = std::mismatch(before + done, before + end, &returned[done]).first - before;
  };
  const Placement& p = sent.placement;
  const auto [lines, along] =
      p.is_matrix && p.row_major ? std::pair{p.rows, p.cols} : std::pair{p.cols, p.rows};
  const std::size_t run = along.stride == 1 ? along.size : 1;
  for (std::size_t line = 0; view_may_change && line < p.batch * lines.size; ++line) {
    const std::size_t start =
        line / lines.size * p.padded_count() + lines.position(line % lines.size) * along.padded;
    for (std::size_t i = 0; i < along.size; i += run) {
      compare_up_to((start + along.position(i)) * size);
      done = (start + along.position(i) + run) * size;
    }
  }
  compare_up_to(content->size());
  return found;
}

std::string find_damage(const Buffer& sent, const Bytes& returned, bool view_may_change) {
  const std::optional<std::size_t> byte = first_damaged_byte(sent, returned, view_may_change);
  if (!byte) return "";
  return fmt::format("{} {} was changed: {}", view_may_change ? "the guard around" : "the input",
                     sent.name, describe_offset(sent.placement, *byte / size_of(sent.type)));
}

}  // namespace vclcheck
