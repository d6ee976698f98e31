#include "harness/engine/prepared_case.hpp"

#include "harness/base/errors.hpp"
#include "harness/base/interruptible.hpp"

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

std::shared_ptr<const Request> PreparedCase::request(
    const Trial& trial, const std::shared_ptr<const Binding>& binding) const {
  const std::lock_guard lock(mutex_);
  for (const Trial& earlier : packed_) {
    if (earlier.problem == trial.problem && earlier.route->packs_like(*trial.route))
      return earlier.request;
  }
  auto packed = made([trial, binding, c = named_.content] {
    return std::make_shared<const Request>(binding->request(*trial.route, c, *trial.problem));
  });
  return packed_.emplace_back(trial).request = packed;
}

const PreparedCase& PreparedCase::general(const Case& c) const {
  const std::lock_guard lock(mutex_);
  if (!general_)
    general_ = std::make_unique<const PreparedCase>(
        general_case_.emplace(NamedCase{named_.id, c, named_.table}), seed_);
  return *general_;
}

Trial PreparedCase::trial(const BoundTarget& target, const Route& route) const {
  const PreparedCase& source = route.general ? general(*route.general) : *this;
  Trial trial{named_.id, source.problem(route.habits)};
  if ((trial.problem->has_f32_denormals && !target.device.f32_denormals) ||
      (trial.problem->has_f16_denormals && !target.device.f16_denormals))
    trial.flushed = source.problem(route.habits, Denormals::Flushed);
  trial.route = std::make_shared<const Route>(route);
  try {
    trial.request = source.request(trial, target.binding);
  } catch (const Misfit& misfit) {
    trial.misfit =
        target.library.name + " has no " + named_.content.operation->name + " " + misfit.what();
  }
  return trial;
}

}  // namespace vclcheck
