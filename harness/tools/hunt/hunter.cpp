#include "harness/tools/hunt/hunter.hpp"

#include <fmt/format.h>

#include "harness/base/interruption.hpp"
#include "harness/engine/reproducer_origin.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/suite/case_writer.hpp"
#include "harness/tools/hunt/drawing.hpp"

namespace vclcheck {
namespace {

std::optional<NamedCase> as_hunted(const std::optional<Case>& c, const std::string& number) {
  if (!c) return std::nullopt;
  const std::string name = fmt::format("{}-{}", c->operation->name, number);
  return NamedCase{
      fmt::format("hunt/{}/{}", name, parameter_id(*c)), *c,
      std::make_shared<const CaseTable>(CaseTable{{"hunt", "hunt"}, name, 0, {}, false, "", true})};
}

}  // namespace

std::optional<NamedCase> Hunter::drawn(const Operation& operation, std::size_t round) const {
  Random random(Hash().add(plan_.seed).add(round).add(operation.name).value());
  return as_hunted(draw_fitting_case(operation, *lane_.target().binding, random),
                   std::to_string(round));
}

std::optional<NamedCase> Hunter::variant_of_a_lead() {
  const std::optional<Case> lead = leads_.next();
  if (!lead) return std::nullopt;
  Random random(Hash().add(plan_.seed).add(++variants_).value());
  return as_hunted(draw_variant(*lead, *lane_.target().binding, random),
                   fmt::format("variant-{}", variants_));
}

/// Not if nothing can be said of its result, or if it is known to harm its worker.
bool Hunter::is_worth_running(const PreparedCase& prepared) const try {
  const BoundTarget& target = lane_.target();
  const std::shared_ptr<const Problem> problem = prepared.problem(target.library.habits);
  const NamedCase& named = prepared.named();
  if (!problem->vacuous.empty() || !problem->checks.front().inconclusive.empty()) return false;
  // Undefined integer arithmetic may trap.
  if (is_integer(named.content.type) && !problem->checks.front().why_waived.empty()) return false;
  const Expectation known(plan_.rules.excuses.all(), named.id, named.content, target,
                          prepared.seed(), problem.get());
  return !known.allows_for(Status::Crash) && !known.allows_for(Status::Timeout);
} catch (const InputError&) {  // The drawn values do not suit the case.
  return false;
}

std::string Hunter::save(const Failure& failure) const {
  const Case& c = failure.named.content;
  const Result& result = failure.examination.result;
  const std::string name = fmt::format(
      "{}-{:08x}", c.operation->name,
      Hash().add(parameter_id(c)).add(result.input_hash).add(lane_.target().name()).value() >> 32U);
  const std::filesystem::path path = hunt_.folder / (name + ".toml");
  std::string saved;
  lane_.campaign.recorder().try_writing([&] {
    write_origin(path, TestedTarget::of(lane_.target()), result.input_hash);
    write_case(
        path, name, c, make_inputs(c, plan_.seed),
        fmt::format("{} on {}, found by `vclcheck hunt --seed {}`:\n{}", name_of(result.status),
                    lane_.target().name(), plan_.seed, result.reason));
    saved = path;
  });
  return saved;
}

bool Hunter::follow_up(Failure& failure) {
  Result& result = failure.examination.result;
  if (!hunt_.shrinks) {
    result.diagnosis.reproducer = save(failure);
    return true;
  }
  for (const auto& [cause, file] : causes_) {
    if (!cause.explains(failure.named.content)) continue;
    result.diagnosis.reproducer = file;
    return false;
  }
  const auto has_time = [&] {
    constexpr std::chrono::seconds kGrace(30);
    return std::chrono::steady_clock::now() < hunt_.deadline + kGrace && lane_.campaign.goes_on();
  };
  // Saved at once, in case the hunt is interrupted.
  result.diagnosis.reproducer = save(failure);
  lane_.campaign.recorder().add_interim(result);
  const std::lock_guard lock(lane_.card);
  SameDefect defect(plan_, plan_.rules.excuses.all(), failure);
  const Failure smallest = defect.smallest([](const Failure& /*step*/) {}, has_time);
  if (const std::string small = save(smallest);
      !small.empty() && small != result.diagnosis.reproducer) {
    const std::string whole = std::exchange(result.diagnosis.reproducer, small);
    lane_.campaign.recorder().add_interim(result);
    if (!whole.empty()) {
      remove_case(whole, failure.named.content);
      std::filesystem::remove(origin_file(whole));
    }
  }
  result.reason += "\n" + second_opinion_.on(smallest, has_time);
  causes_.emplace_back(Cause(smallest.named.content, defect, has_time),
                       result.diagnosis.reproducer);
  return true;
}

bool Hunter::goes_on() const {
  return done_ < hunt_.most_cases && std::chrono::steady_clock::now() < hunt_.deadline &&
         lane_.campaign.goes_on() && lane_.session.given_up().empty();
}

bool Hunter::try_case(const std::optional<NamedCase>& named, const Sink& take) {
  if (!named) return false;
  const PreparedCase prepared(*named, plan_.seed);
  if (!is_worth_running(prepared)) return false;
  Failure tried{*named, lane_.examine(prepared, plan_.rules)};
  Result& result = tried.examination.result;
  if (result.status == Status::Inconclusive || result.not_offered) return false;
  ++done_;
  leads_.learn(named->content, result);
  try {
    const bool is_new = is_red(result.status) && follow_up(tried);
    take(result, is_new);
  } catch (const Interrupted&) {
    take(result, true);
    throw;
  }
  return true;
}

void Hunter::run(const Sink& take) {
  std::vector<const Operation*> offered;
  std::copy_if(hunt_.operations.begin(), hunt_.operations.end(), std::back_inserter(offered),
               [&](auto* operation) {
                 for (std::size_t round = 0; round < 10; ++round) {
                   if (drawn(*operation, round)) return true;
                 }
                 return false;
               });
  // An operation whose draws are seldom worth running gets several in its turn.
  constexpr std::size_t kDrawsInATurn = 16;
  for (std::size_t turn = 0; !offered.empty() && goes_on(); ++turn) {
    const Operation& operation = *offered[turn % offered.size()];
    for (std::size_t draw = 0; draw < kDrawsInATurn && goes_on(); ++draw) {
      if (try_case(drawn(operation, turn / offered.size() * kDrawsInATurn + draw), take)) break;
    }
    // The first round is kept short, so that even a brief hunt meets every operation.
    if (turn >= offered.size() && goes_on()) try_case(variant_of_a_lead(), take);
  }
}

}  // namespace vclcheck
