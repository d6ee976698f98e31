#include "harness/targets/own/far_end.hpp"

#include <numeric>

#include "harness/base/text.hpp"
#include "harness/targets/binding.hpp"

namespace vclcheck::own {
namespace {

/// A slot's sizes in the order of memory. One that the kernel is not told stands as its default.
std::vector<std::string> sizes_in_memory(const Entry& entry, const Case& c, const Slot& slot) {
  std::vector<std::string> dims = slot.shape.dims();
  if (slot.shape.is_matrix && entry.column_major.count(slot.name) != 0)
    std::iter_swap(dims.end() - 1, dims.end() - 2);
  for (std::string& name : dims) {
    const auto fallback = c.operation->size_defaults.find(name);
    if (fallback != c.operation->size_defaults.end() && !entry.knows(name)) name = fallback->second;
  }
  return dims;
}

bool is_outermost_everywhere(const std::string& size, const Entry& entry, const Case& c) {
  const std::vector<Slot> slots = slots_with_result(c);
  return std::all_of(slots.begin(), slots.end(), [&](const Slot& slot) {
    const std::vector<std::string> dims = sizes_in_memory(entry, c, slot);
    const auto place = std::find(dims.begin(), dims.end(), size);
    return place == dims.end() || (!slot.sparse && std::count(place, dims.end(), size) == 1 &&
                                   std::all_of(dims.begin(), place, [&](auto& outer) {
                                     return size_named(outer, c.parameters) == 1;
                                   }));
  });
}

Array with_zeros_before(const Array& values, const Slot& slot, const std::string& size,
                        const Parameters& longer) {
  Array all(values.type, slot.shape.extent(longer));
  const std::size_t line =
      size_of(values.type) * (slot.shape.cols == size ? values.extent.cols : 0);
  if (line == 0) {
    std::copy_backward(values.bytes.begin(), values.bytes.end(), all.bytes.end());
    return all;
  }
  for (std::size_t row = 0; row < values.extent.rows; ++row) {
    std::memcpy(&all.bytes[(row + 1) * all.extent.cols * size_of(values.type) - line],
                &values.bytes[row * line], line);
  }
  return all;
}

/// It is not so for a mean, or for an index. The reference tells, on a case with a few such zeros.
bool zeros_change_nothing(const std::string& size, const Case& c) try {
  if (size == "batch") return true;
  Case longer = c;
  longer.parameters.values[size] = 3 * c.parameters.integer(size);
  const Inputs inputs = make_inputs(c, 1);
  const Signature signature = c.operation->signature(c);
  for (const Slot& slot : signature.operands) {
    longer.sources[slot.name] = Literal::holding(
        {with_zeros_before(densified(inputs.at(slot.name)), slot, size, longer.parameters), {}});
  }
  const Problem near = prepare(c, 1);
  if (near.checks.size() != 1 || !signature.result) return false;
  const WideMatrix before = reference_of(near.checks.front());
  const WideMatrix after = reference_of(prepare(resolved(longer), 1).checks.front());
  if (after.size1() < before.size1() || after.size2() < before.size2()) return false;
  const Wide room = largest_finite(before) * 1e-9;
  for (std::size_t i = 1; i <= before.size1(); ++i) {
    for (std::size_t j = 1; j <= before.size2(); ++j) {
      const Wide change = before(before.size1() - i, before.size2() - j) -
                          after(after.size1() - i, after.size2() - j);
      if (!(abs(change) <= room)) return false;
    }
  }
  return true;
} catch (const CaseError&) {
  return false;
}

std::optional<FarEnd> along(const std::string& size, const Entry& entry, const Case& c) {
  const std::uint64_t old = c.parameters.count(size);
  if (old == 0 || !entry.receives(size) || !is_outermost_everywhere(size, entry, c)) return {};
  FarEnd end{c.parameters, {}};
  std::uint64_t widest = 0;
  for (const Slot& slot : slots_with_result(c)) {
    if (!contains(slot.shape.dims(), size)) continue;
    const std::uint64_t step =
        slot.shape.extent(c.parameters).count() / old * size_of(slot.type.value_or(c.type));
    widest = std::max(widest, end.leading_bytes[slot.name] = step);
  }
  if (widest == 0) return {};
  // The case's own values stay aligned, and its tiles whole.
  std::uint64_t block = 64;
  for (const Condition& condition : entry.where) {
    if (condition.parameter == size) block = std::lcm<std::uint64_t>(block, condition.multiple_of);
  }
  const std::uint64_t zeros = (c.parameters.count(kPastBytes) / widest / block + 1) * block;
  for (auto& each : end.leading_bytes) each.second *= zeros;
  end.parameters.values[size] = static_cast<std::int64_t>(zeros + old);
  if (!breach_of(entry.where, end.parameters).empty() || !zeros_change_nothing(size, c)) return {};
  return end;
}

}  // namespace

FarEnd far_end_of(const Entry& entry, const Case& c) {
  std::optional<FarEnd> best;
  const auto added = [](const FarEnd& end) {
    std::uint64_t bytes = 0;
    for (const auto& each : end.leading_bytes) bytes += each.second;
    return bytes;
  };
  for (const std::string& size : size_names(c)) {
    std::optional<FarEnd> end = along(size, entry, c);
    if (end && (!best || added(*end) > added(*best))) best = std::move(end);
  }
  if (!best)
    throw Misfit("with a size that zeros can extend past " +
                 text_of(c.parameters.values.at(kPastBytes)) + " bytes");
  return *best;
}

}  // namespace vclcheck::own
