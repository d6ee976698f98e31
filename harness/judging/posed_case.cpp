#include "harness/judging/posed_case.hpp"

#include "harness/base/interruptible.hpp"
#include "harness/targets/binding.hpp"

namespace vclcheck {
namespace {

/// Without the outputs that only report on the computation, since a file does not have them.
Problem problem_without_reports(const Case& c, const Habits& habits, Denormals denormals) {
  Problem problem = interruptibly("computing the reference", [c, habits, denormals] {
    return prepare(c, 1, habits, denormals);
  });
  for (std::size_t i = problem.checks.size(); i-- > 1;) {
    const auto check = problem.checks.begin() + static_cast<std::ptrdiff_t>(i);
    const auto report = std::find_if(problem.parcels.begin(), problem.parcels.end(),
                                     [&](const Parcel& p) { return p.role == check->name; });
    if (!check->is_status || check->derive || report == problem.parcels.end()) continue;
    problem.parcels.erase(report);
    problem.checks.erase(check);
  }
  return problem;
}

Parcel only_output(const Problem& problem) {
  const std::vector<Parcel>& parcels = problem.parcels;
  if (std::count_if(parcels.begin(), parcels.end(), std::mem_fn(&Parcel::writable)) != 1)
    throw Misfit("with several results, or a sparse one");
  return *std::find_if(parcels.begin(), parcels.end(), std::mem_fn(&Parcel::writable));
}

}  // namespace

PosedCase::PosedCase(const Case& checked_case, const Habits& habits)
    : problem_(problem_without_reports(checked_case, habits, Denormals::Kept)),
      output_(only_output(problem_)),
      type_(output_.type),
      extent_(output_.extent) {
  if (problem_.has_f32_denormals)
    flushed_ = problem_without_reports(checked_case, habits, Denormals::Flushed);
  // A contract may have the same bytes in another shape, or complex values as pairs of reals.
  const Signature signature = checked_case.operation->signature(checked_case);
  const ScalarType type = signature.result_type.value_or(checked_case.type);
  if (!signature.result || component_of(type) != component_of(type_)) return;
  const Extent extent = signature.result->extent(checked_case.parameters);
  if (extent.count() * size_of(type) == extent_.count() * size_of(type_))
    std::tie(type_, extent_) = std::pair(type, extent);
}

std::optional<WideMatrix> PosedCase::right_answer() const {
  const Check& check = problem_.checks.front();
  if (check.name != output_.role) return std::nullopt;
  WideMatrix answer = reference_of(check);
  if (answer.data().size() != extent_.count() * components_in(type_)) return std::nullopt;
  return answer;
}

Verdict PosedCase::verdict_on(Array answer) const {
  answer.type = output_.type;
  answer.extent = output_.extent;
  Outputs outputs;
  outputs.emplace(output_.role, std::move(answer));
  return judge(problem_, std::move(outputs), any_device(), flushed_ ? &*flushed_ : nullptr);
}

void PosedCase::set_limit(double limit) {
  problem_.tolerance = {problem_.tolerance ? problem_.tolerance->measure : "ratio", limit};
  if (flushed_) flushed_->tolerance = problem_.tolerance;
}

}  // namespace vclcheck
