#include "harness/run/prepared_case.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/interruptible.hpp"
#include "reference/layout.hpp"
#include "reference/operation.hpp"

namespace vclcheck {

std::shared_ptr<const Problem> PreparedCase::shared_problem(Denormals denormals) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = problems_.find(denormals); known != problems_.end()) return known->second;
  const CaseTable& table = *named_.table;
  try {
    auto made =
        interruptibly("preparing " + named_.id, [c = named_.content, seed = seed_, denormals] {
          return std::make_shared<Problem>(prepare(c, seed, denormals));
        });
    return problems_.emplace(denormals, std::move(made)).first->second;
  } catch (const CaseError& error) {
    throw InputError(table.file.path, table.line, error.key + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw InputError(table.file.path, table.line,
                     "the host has too little memory for " + named_.id);
  }
}

std::vector<std::uint64_t> planned_buffer_bytes(const Case& c) {
  const Signature signature = c.operation->signature(c);
  std::vector<std::uint64_t> sizes;
  const auto add = [&](const Shape& shape) {
    const Extent extent = shape.extent(c.parameters);
    const Placement placement =
        shape.batched ? place_packed(extent, true)
                      : place(extent, view_for(c.parameters, sizes.size()), true, sizes.size());
    sizes.push_back(placement.stored_count() * size_of(c.type));
  };
  bool in_place = false;
  for (const Slot& slot : signature.operands) {
    if (!slot.sparse) add(slot.shape);
    in_place = slot.shape.batched || slot.name == "c";
  }
  if (signature.result && !in_place) add(*signature.result);
  return sizes;
}

}  // namespace vclcheck
