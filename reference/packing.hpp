#pragma once

#include "reference/problem.hpp"

/// What a resolved case needs of a target, and the request that a problem becomes there.
namespace vclcheck {

Call call_of(const Case& c);

struct Fit {
  std::optional<LayoutRules> layout;  ///< Without it the case is a skip, for the reason `lack`.
  std::string lack;
  bool is_absent = false;     ///< As in Match.
  bool order_varies = false;  ///< As in Offer.
};

/// Needs none of the case's values.
Fit fit(const Library& library, const Case& c);

/// Whether the case's operands or its result have components of this type.
bool involves(const Case& c, ScalarType type);

std::size_t largest_size(const Case& c);
/// The names of its sizes, `batch` among them.
std::vector<std::string> size_names(const Case& c);
/// Roughly how many terms it has: the product of its sizes, or more for a square matrix.
double work_of(const Case& c);
/// Its operands and its result.
std::vector<Slot> slots_with_result(const Case& c);

/// The sizes of a case's dense operands and result on a device, known before any is made.
std::vector<std::uint64_t> planned_buffer_bytes(const Case& c, const LayoutRules& rules);

Request pack(const Problem& problem, const LayoutRules& rules);

}  // namespace vclcheck
