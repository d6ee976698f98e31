#include "harness/engine/campaign.hpp"

#include <future>

#include "harness/base/interruption.hpp"
#include "harness/engine/admission.hpp"

namespace vclcheck {

std::size_t Plan::result_count() const {
  std::size_t count = 0;
  for (const NamedCase& named : cases) {
    for (const BoundTarget& target : targets) count += is_left_out(named, target) ? 0 : 1;
  }
  return count;
}

Examination Lane::examine(const PreparedCase& prepared, const Rules& rules) {
  return examine({prepared, target(), rules, session.given_up()}, rules);
}

Examination Lane::examine(Briefing briefing, const Rules& rules) {
  Examination examination = vclcheck::examine(std::move(briefing), session, rules);
  examination.result.target = index;
  return examination;
}

bool Campaign::goes_on() const {
  return !stopped_ && interruption() == 0;
}

template <typename Work>
void Campaign::guarded(Work work) {
  try {
    work();
  } catch (const Interrupted&) {  // What there is, is reported.
    stop();
  } catch (...) {
    stop();
    throw;
  }
}

void Campaign::run_shift(const Shift& shift, CaseSource& source) {
  std::map<std::string, std::shared_mutex> cards;
  std::vector<std::future<void>> lanes;
  guarded([&] {
    for (const std::size_t index : shift) {
      std::shared_mutex& card = cards[plan_.targets[index].card()];
      lanes.push_back(std::async(std::launch::async, [this, index, &card, &source] {
        Lane lane{*this, index, card, {plan_.targets[index], plan_.timeout, card}};
        guarded([&] {
          source.serve(lane);
          lane.session.finish();
        });
        if (!lane.session.given_up().empty()) recorder_.add_problem(lane.session.loss_message());
      }));
    }
    source.lead(*this);
  });
  for (std::future<void>& lane : lanes) lane.get();
}

void Campaign::run(CaseSource& source) {
  guarded([&] {
    const std::vector<Shift> shifts = in_shifts(plan_.targets, plan_.timeout);
    for (auto shift = shifts.begin(); shift != shifts.end() && goes_on(); ++shift) {
      source.begin(*shift, shifts.size());
      run_shift(*shift, source);
    }
  });
}

}  // namespace vclcheck
