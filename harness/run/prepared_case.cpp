#include "harness/run/prepared_case.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/interruptible.hpp"
#include "reference/packing.hpp"

namespace vclcheck {

template <typename Make>
auto PreparedCase::made(Make make) const {
  const CaseTable& table = *named_.table;
  try {
    return interruptibly("preparing " + named_.id, std::move(make));
  } catch (const CaseError& error) {
    throw InputError(table.file.path, table.line, error.key + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw InputError(table.file.path, table.line,
                     "the host has too little memory for " + named_.id);
  }
}

std::shared_ptr<const Problem> PreparedCase::problem(const Habits& habits,
                                                     Denormals denormals) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<const Problem>>& known = problems_[denormals];
  for (const std::shared_ptr<const Problem>& earlier : known) {
    if (earlier->serves(habits)) return earlier;
  }
  return known.emplace_back(made([c = named_.content, seed = seed_, habits, denormals] {
    return std::make_shared<const Problem>(prepare(c, seed, habits, denormals));
  }));
}

std::shared_ptr<const Request> PreparedCase::request(const std::shared_ptr<const Problem>& problem,
                                                     const LayoutRules& layout) const {
  const std::lock_guard lock(mutex_);
  for (const Packed& earlier : requests_) {
    if (earlier.problem == problem && earlier.layout == layout) return earlier.request;
  }
  auto packed =
      made([problem, layout] { return std::make_shared<const Request>(pack(*problem, layout)); });
  requests_.push_back({problem, layout, packed});
  return packed;
}

Trial PreparedCase::trial(const Target& target, const LayoutRules& layout) const {
  const Habits& habits = target.library.habits;
  const std::shared_ptr<const Problem> kept = problem(habits);
  const bool may_flush = kept->has_f32_denormals && !target.device.f32_denormals;
  return {named_.id, kept, may_flush ? problem(habits, Denormals::Flushed) : nullptr,
          request(kept, layout)};
}

}  // namespace vclcheck
