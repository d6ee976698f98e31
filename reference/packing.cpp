#include "reference/packing.hpp"

#include <algorithm>

#include "reference/cases/operand_types.hpp"
#include "reference/formula/definition.hpp"

namespace vclcheck {

Call call_of(const Case& c) {
  Call call{c.operation->prepare.for_case(c).contract, c.type, c.parameters};
  for (const std::string& operand : c.operation->operands)
    call.parameters.values[contract::given(operand)] = c.has(operand);
  for (const char* size : kSizeKeys) {
    if (c.parameters.has("n")) call.parameters.values.emplace(size, c.parameters.integer("n"));
  }
  for (const Parameter& parameter : c.operation->parameters) {
    if (is_type_parameter(parameter))
      call.parameters.values.emplace(parameter.name, std::string(name_of(c.type)));
  }
  call.parameters.values[contract::kMixesTypes] = mixes_types(c);
  return call;
}

Fit fit(const Library& library, const Case& c) {
  const Match found = match(library, call_of(c));
  if (found.offer == nullptr) return {std::nullopt, found.lack, found.is_absent};
  std::string lack = lack_in_layout(c.parameters, found.offer->layout);
  if (lack.empty()) lack = lack_in_calling(c.parameters, library);
  // A library may split a sum by the threads that it has, or that are free.
  const bool order_varies =
      found.offer->order_varies || c.parameters.has(kCallers) || c.parameters.has(kThreads);
  if (lack.empty()) return {found.offer->layout, "", false, order_varies};
  return {std::nullopt, library.name + " has no " + found.offer->op + " with " + lack, true};
}

bool involves(const Case& c, ScalarType type) {
  const Signature signature = c.operation->signature(c);
  const auto has_it = [&](const std::optional<ScalarType>& own) {
    return component_of(own.value_or(c.type)) == type;
  };
  return has_it(c.type) || has_it(signature.result_type) ||
         std::any_of(signature.operands.begin(), signature.operands.end(),
                     [&](const Slot& slot) { return has_it(slot.type); });
}

std::size_t largest_size(const Case& c) {
  std::size_t largest = 0;
  std::vector<std::string> names(kSizeKeys.begin(), kSizeKeys.end());
  if (c.operation->formula) names = c.operation->formula->size_names;
  for (const std::string& name : names) {
    if (c.parameters.has(name)) largest = std::max(largest, c.parameters.count(name));
  }
  return largest;
}

std::vector<Slot> slots_with_result(const Case& c) {
  Signature signature = c.operation->signature(c);
  if (signature.result) {
    signature.operands.push_back(
        {contract::kResult, *signature.result, Needs::Nothing, false, signature.result_type});
  }
  return signature.operands;
}

std::vector<std::string> size_names(const Case& c) {
  std::vector<std::string> names;
  for (const Slot& slot : slots_with_result(c)) {
    for (const std::string& name : slot.shape.dims()) {
      if (c.parameters.has(name) && std::count(names.begin(), names.end(), name) == 0)
        names.push_back(name);
    }
  }
  return names;
}

double work_of(const Case& c) {
  constexpr double kPerSparseRow = 8;
  double work = 1;
  for (const std::string& name : size_names(c))
    work *= static_cast<double>(c.parameters.count(name));
  for (const Slot& slot : slots_with_result(c)) {
    const Extent extent = slot.shape.extent(c.parameters);
    const auto rows = static_cast<double>(extent.rows);
    const auto cols = static_cast<double>(extent.cols);
    if (slot.sparse) return kPerSparseRow * std::max(rows, cols);
    if (slot.shape.is_matrix && slot.shape.rows == slot.shape.cols)
      work = std::max(work, rows * cols * cols);
  }
  return work;
}

std::vector<std::uint64_t> planned_buffer_bytes(const Case& c, const LayoutRules& rules) {
  const Signature signature = c.operation->signature(c);
  std::vector<std::uint64_t> sizes;
  const auto add = [&](const Shape& shape, const std::optional<ScalarType>& type) {
    Wish wish = wish_of(c.parameters, sizes.size());
    wish.packed = !shape.leading.empty() && wish.batch > 1;  // The least that a batch can take.
    wish.batch = 1;
    sizes.push_back(place(shape.extent(c.parameters), wish, rules).stored_count() *
                    size_of(type.value_or(c.type)));
  };
  for (const Slot& slot : signature.operands) {
    if (!slot.sparse) add(slot.shape, slot.type);
  }
  if (signature.result && !signature.in_place) add(*signature.result, signature.result_type);
  return sizes;
}

Request pack(const Problem& problem, const LayoutRules& rules) {
  Request request{problem.call, {}, 0};
  for (const Parcel& parcel : problem.parcels) {
    const Placement placement = place(parcel.extent, parcel.wish, rules);
    const auto packed = [parcel, placement, rules] {
      return parcel.values ? embed(parcel.role, *parcel.values, placement, rules)
                           : embed(parcel.role, poisoned(parcel.type, parcel.extent, parcel.poison),
                                   placement, rules);
    };
    // Poison is quick to make again, so a large output is not worth its memory.
    const bool is_held = parcel.values || parcel.extent.count() < std::size_t{1} << 20U;
    request.buffers.push_back(
        is_held ? packed() : Buffer{parcel.role, parcel.type, placement, {}, [packed] {
                                      return std::make_shared<const Bytes>(packed().bytes);
                                    }});
  }
  return request;
}

}  // namespace vclcheck
