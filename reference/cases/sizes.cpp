#include "reference/cases/sizes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reference/formula/definition.hpp"

namespace vclcheck {
namespace {

bool names_its_leading_axes(const Operation& operation) {
  return operation.formula && !operation.formula->batch_sizes.empty();
}

bool is_stack(const Source& source) {
  const auto* literal = std::get_if<Literal>(&source);
  return literal != nullptr && matrices_in(literal->leading) > 1;
}

[[noreturn]] void refuse_stack(const std::string& name, const Literal& literal, const Case& c) {
  throw CaseError(
      name, fmt::format("is a stack of {} matrices, but {} takes one; save one of them, as in a[0]",
                        matrices_in(literal.leading), c.operation->name));
}

void bind_size(Case& c, const std::string& name, std::size_t size, const Slot& slot,
               const std::string& given) {
  if (formula::is_name(name)) c.parameters.values.emplace(name, static_cast<std::int64_t>(size));
  const std::size_t wanted = size_named(name, c.parameters);
  if (wanted == size) return;
  throw CaseError(slot.name, formula::is_name(name)
                                 ? fmt::format("is {}, but the rest of the case makes {} = {}",
                                               given, name, wanted)
                                 : fmt::format("is {}, but that size must be {}", given, wanted));
}

/// A file's further axes count as part of the first.
void bind_leading_axes(Case& c, const Slot& slot, const Literal& literal) {
  const std::vector<std::string>& names = slot.shape.leading;
  if (names.empty()) refuse_stack(slot.name, literal, c);
  Leading sizes = literal.leading;
  while (sizes.size() < names.size()) sizes.insert(sizes.begin(), 1);
  while (sizes.size() > names.size()) {
    sizes[1] *= sizes[0];
    sizes.erase(sizes.begin());
  }
  for (std::size_t axis = 0; axis < names.size(); ++axis)
    bind_size(c, names[axis], sizes[axis], slot, fmt::format("{}", fmt::join(literal.axes(), "x")));
}

/// Of one matrix. A single row or column may stand for a vector.
Extent extent_for(const Slot& slot, const Literal& literal, Case& c) {
  Extent extent = literal.extent;
  if (!slot.shape.is_matrix) {
    if (extent.rows > 1 && extent.cols > 1) {
      throw CaseError(slot.name, "must be a vector, but is " + extent.text());
    }
    return Extent::vector(extent.count());
  }
  if (!extent.is_matrix && extent.rows == 0) return Extent::matrix(0, 0);
  const bool has_rows =
      c.parameters.has(slot.shape.rows) && c.parameters.count(slot.shape.rows) > 1;
  if (slot.takes_list_as_row && literal.axes().size() == 1 && !has_rows)
    extent = Extent::matrix(1, extent.count());
  for (const std::string& name : slot.shape.leading) {
    if (formula::is_name(name)) c.parameters.values.emplace(name, std::int64_t{1});
  }
  // One matrix may stand for a whole batch: a square one, or any beside a formula's stacks.
  const std::size_t batch =
      std::max<std::size_t>(matrices_in(slot.shape.leading_sizes(c.parameters)), 1);
  const bool has_stacks = std::any_of(c.sources.begin(), c.sources.end(),
                                      [](const auto& source) { return is_stack(source.second); });
  const bool is_one = (slot.shape.rows == slot.shape.cols && extent.rows != extent.cols * batch) ||
                      (c.operation->formula && has_stacks && !is_stack(literal));
  if (!is_one && extent.rows % batch != 0) {
    throw CaseError(slot.name, fmt::format("is {}, and so no {} matrices one below the other",
                                           extent.text(), batch));
  }
  return Extent::matrix(extent.rows / (is_one && !is_stack(literal) ? 1 : batch), extent.cols);
}

void bind_sizes_of_literal(Case& c, const Slot& slot, const Literal& literal) {
  const Extent extent = extent_for(slot, literal, c);
  if (slot.shape.is_matrix && slot.shape.rows == slot.shape.cols && extent.rows != extent.cols) {
    const bool may_be_stacked = slot.shape.leading == std::vector<std::string>{"batch"} &&
                                extent.cols > 1 && extent.rows % extent.cols == 0 &&
                                c.parameters.count("batch") == 1;
    throw CaseError(
        slot.name,
        "must be square, but is " + extent.text() +
            (may_be_stacked ? fmt::format("; for matrices one below the other, add batch = {0} "
                                          "to the case, or give --set batch={0} to try or judge",
                                          extent.rows / extent.cols)
                            : ""));
  }
  bind_size(c, slot.shape.rows, extent.rows, slot, extent.text());
  bind_size(c, slot.shape.cols, extent.cols, slot, extent.text());
}

void default_size(Case& c, const std::string& name) {
  if (!formula::is_name(name) || c.parameters.has(name)) return;
  const auto fallback = c.operation->size_defaults.find(name);
  if (fallback == c.operation->size_defaults.end())
    throw CaseError(name, "is missing: generated operands need a size");
  default_size(c, fallback->second);
  c.parameters.values[name] = static_cast<std::int64_t>(size_named(fallback->second, c.parameters));
}

}  // namespace

void take_batch_from_stacks(Case& c) {
  if (names_its_leading_axes(*c.operation)) return;
  Leading first;
  for (const auto& [name, source] : c.sources) {
    if (!is_stack(source)) continue;
    const auto& literal = std::get<Literal>(source);
    if (!declares(*c.operation, "batch")) refuse_stack(name, literal, c);
    const Value count = static_cast<std::int64_t>(matrices_in(literal.leading));
    const Value& batch = c.parameters.values.emplace("batch", count).first->second;
    if (batch != count) {
      throw CaseError(
          name, fmt::format("is a stack of {} matrices, but the rest of the case makes batch = {}",
                            text_of(count), text_of(batch)));
    }
    if (first.empty()) first = literal.leading;
    if (first.size() == literal.leading.size() && first != literal.leading) {
      throw CaseError(name,
                      fmt::format("is a stack of {} matrices, but another operand is one of {}",
                                  fmt::join(literal.leading, "x"), fmt::join(first, "x")));
    }
  }
}

void bind_sizes(Case& c, const Signature& signature) {
  std::set<std::string> used;
  for (const Slot& slot : signature.operands) {
    for (const std::string& name : slot.shape.dims()) used.insert(name);
    const Source& source = c.sources.at(slot.name);
    if (is_stack(source) && names_its_leading_axes(*c.operation))
      bind_leading_axes(c, slot, std::get<Literal>(source));
  }
  for (const char* name : kSizeKeys) {
    if (c.parameters.has(name) && used.count(name) == 0) {
      throw CaseError(name, "sizes no operand of this " + c.operation->name);
    }
  }
  for (const Slot& slot : signature.operands) {
    if (const auto* literal = std::get_if<Literal>(&c.sources.at(slot.name)))
      bind_sizes_of_literal(c, slot, *literal);
  }
  if (!c.operation->formula) used.insert("n");
  for (const std::string& name : used) default_size(c, name);
}

}  // namespace vclcheck
