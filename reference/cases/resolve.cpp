#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reference/cases/ambiguity.hpp"
#include "reference/cases/case.hpp"
#include "reference/cases/operand_types.hpp"
#include "reference/cases/sizes.hpp"
#include "reference/generators/generator.hpp"
#include "reference/layout.hpp"

namespace vclcheck {
namespace {

/// Nothing if it would overflow, vanish or lose its fraction.
std::optional<double> rounded_component(double value, ScalarType type) {
  if (!std::isfinite(value) && !is_integer(type)) return value;
  const Format format = format_of(type);
  if (!(value >= format.lowest && value <= format.highest)) return std::nullopt;
  Array holder(component_of(type), Extent::vector(1));
  holder.set(0, value);
  if (holder[0] != value && (is_integer(type) || holder[0] == 0)) return std::nullopt;
  return static_cast<double>(holder[0]);
}

void round_scalars(Case& c) {
  const ScalarType type = type_of_scalars(c);
  for (const Parameter& parameter : c.operation->parameters) {
    if (parameter.kind != Parameter::Kind::Element || !c.parameters.has(parameter.name)) continue;
    const Scalar value = c.parameters.scalar(parameter.name);
    const std::optional<double> re = rounded_component(value.real(), type);
    const std::optional<double> im = rounded_component(value.imag(), type);
    if (!re || !im || (value.imag() != 0 && !is_complex(type))) {
      throw CaseError(
          parameter.name,
          fmt::format("{} does not fit {}", text_of(contract::value_of(value)), name_of(type)));
    }
    c.parameters.values[parameter.name] = contract::value_of(Scalar(*re, *im));
  }
}

void check_operand_names(const Case& c, const Signature& signature) {
  std::vector<std::string> names;
  names.reserve(signature.operands.size());
  for (const Slot& slot : signature.operands) names.push_back(slot.name);
  const std::string takes = fmt::format("{} ({})", c.operation->name, c.operation->summary);
  for (const auto& source : c.sources) {
    if (std::find(names.begin(), names.end(), source.first) == names.end()) {
      throw CaseError(source.first, "is no operand of this " + takes);
    }
  }
  for (const std::string& name : names) {
    if (!c.has(name)) throw CaseError(name, "is missing from this " + takes);
  }
}

void check_limit(const std::string& key, const Extent& extent, bool sparse, const Case& c) {
  if (sparse) {
    if (std::max(extent.rows, extent.cols) <= kMaxSparseOrder) return;
    throw CaseError(key, fmt::format("is {}; the limit for a sparse matrix is {} rows or columns",
                                     extent.text(), kMaxSparseOrder));
  }
  if (!extent.within(kMaxElements)) {
    throw CaseError(key,
                    fmt::format("is {}; the limit is {} elements", extent.text(), kMaxElements));
  }
  // Each line takes a page of its own.
  constexpr std::size_t kMostSpreadLines = 4096;
  if (const Wish wish = wish_of(c.parameters, 0);
      wish.spread &&
      (wish.batch > 1 || wish.fenced || std::max(extent.rows, extent.cols) > kMostSpreadLines)) {
    throw CaseError(
        "lead", fmt::format("huge takes no batch, no fence and no size over {}", kMostSpreadLines));
  }
  // A case is valid for all libraries or for none, so the limit assumes the widest padding.
  constexpr std::size_t kMaxPadded = std::size_t{1} << 29U;
  for (std::size_t ordinal = 0; ordinal < 3; ++ordinal) {
    const Wish wish = wish_of(c.parameters, ordinal);
    const Placement placement = place(extent, wish, {wish.batch > 1 ? 1U : 128U, true});
    if (placement.batch * placement.padded_count() > kMaxPadded) {
      throw CaseError(key, fmt::format("is {}; with its parent and padding that is over the limit "
                                       "of {} elements",
                                       extent.text(), kMaxPadded));
    }
  }
}

void settle_expect(Case& c, const Signature& signature) {
  if (!signature.result)
    throw CaseError("expect", c.operation->name + " has no result that `expect` could name");
  const Extent wanted = signature.result->extent(c.parameters);
  c.expect = settled_result("expect", *c.expect, wanted);
  check_limit("expect", wanted, false, c);
}

void complete_parameters(Case& c) {
  for (const std::string& name : std::exchange(c.derived, {})) c.parameters.values.erase(name);
  std::vector<Parameter> declared = c.operation->parameters;
  declared.insert(declared.end(), common_parameters().begin(), common_parameters().end());
  std::vector<std::string> other_keys{"name",   "op",        "type",       "labels",
                                      "expect", "tolerance", "if_offered", "sweep"};
  if (c.operation->formula)
    other_keys.insert(other_keys.end(), c.operation->operands.begin(), c.operation->operands.end());
  c.parameters = complete(c.parameters, declared, "", other_keys);
}

}  // namespace

Tolerance tolerance_of(const std::string& measure, const Value& limit) {
  const std::string key = "tolerance." + measure;
  static_cast<void>(Parameter::choice(key, "", {"rel", "abs", "ulp", "ratio"}).checked(measure));
  return {measure,
          std::get<double>(Parameter::real(key, "", std::nullopt, 0, 1e300).checked(limit))};
}

std::vector<Signature> signatures_of(const Case& written) {
  Case c = written;
  complete_parameters(c);
  if (c.operation->formula) return {c.operation->signature(c)};
  std::vector<Signature> signatures;
  const std::vector<std::string>& names = c.operation->operands;
  for (unsigned subset = 1; subset < 1U << names.size(); ++subset) {
    c.sources.clear();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if ((subset >> i) % 2 == 1) c.sources[names[i]] = Generated{};
    }
    Signature signature = c.operation->signature(c);
    const std::vector<Slot>& slots = signature.operands;
    if (slots.size() == c.sources.size() &&
        std::all_of(slots.begin(), slots.end(), [&](const Slot& slot) { return c.has(slot.name); }))
      signatures.push_back(std::move(signature));
  }
  return signatures;
}

std::optional<Case> generalised(const Case& checked_case) try {
  Case c = checked_case;
  auto& values = c.parameters.values;
  std::set<std::string> dropped;
  for (const Parameter& parameter : c.operation->parameters) {
    if (values.count(parameter.name) == 0) continue;
    const bool is_default = values.at(parameter.name) == parameter.fallback;
    const bool goes_with_one =
        dropped.count(parameter.only_with_name) != 0 && !parameter.only_in_sweeps;
    if (goes_with_one && !is_default) return std::nullopt;
    if (!goes_with_one && (is_default || !parameter.has_general_default)) continue;
    dropped.insert(parameter.name);
    values.erase(parameter.name);
  }
  return dropped.empty() ? std::nullopt : std::optional(resolved(c));
} catch (const CaseError&) {  // The general method has other limits.
  return std::nullopt;
}

bool sizes_fit(const Case& written) try {
  Case c = written;
  take_batch_from_stacks(c);
  complete_parameters(c);
  const Signature signature = c.operation->signature(c);
  check_operand_names(c, signature);
  bind_sizes(c, signature);
  return true;
} catch (const CaseError&) {
  return false;
}

Case resolved(const Case& written) {
  Case c = written;
  require_type(*c.operation, c.type);
  settle_operands(c);
  take_batch_from_stacks(c);
  complete_parameters(c);
  round_scalars(c);

  const Signature signature = c.operation->signature(c);
  check_operand_names(c, signature);
  bind_sizes(c, signature);
  if (c.operation->refine) c.operation->refine(c);

  bool any_sparse = false;
  for (const Slot& slot : signature.operands) {
    any_sparse = any_sparse || slot.sparse;
    check_limit(slot.name, slot.shape.extent(c.parameters), slot.sparse, c);
    if (auto* generated = std::get_if<Generated>(&c.sources.at(slot.name))) {
      resolve_generator(*generated, slot, c, &slot == &signature.operands.front());
    }
  }
  if (signature.result) {
    const bool all_sparse = any_sparse && signature.operands.back().sparse;
    check_limit("n", signature.result->extent(c.parameters), all_sparse, c);
  }
  if (c.expect) settle_expect(c, signature);
  return c;
}

}  // namespace vclcheck
