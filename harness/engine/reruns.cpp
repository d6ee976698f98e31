#include "harness/engine/reruns.hpp"

#include <fmt/format.h>

#include "harness/engine/series.hpp"

namespace vclcheck {
namespace {

std::string history_of(const Attempt& attempt) {
  std::string text = attempt.had_company ? "other cases ran beside it; " : "";
  if (attempt.predecessors.empty()) return text + "it was its worker's first case";
  text += "before it the worker had run, the latest first:";
  for (const Trial& predecessor : attempt.predecessors) text += " " + predecessor.case_id;
  return text;
}

/// Whether a fresh worker goes wrong with the last `count` predecessors and then the case.
bool recurs(const Trial& trial, const Attempt& first, std::size_t count, Session& session) {
  session.discard_worker();
  for (std::size_t i = count; i > 0; --i) {
    // Damage need not show at the same place each time.
    if (session.attempt(first.predecessors[i - 1]).status == Status::Crash) return true;
    if (!session.given_up().empty()) return false;
  }
  return session.attempt(trial).status == first.symptom;
}

/// The oldest case of the shortest replay that brings the failure back, by bisection.
std::optional<std::string> culprit_of(const Trial& trial, const Attempt& first, Session& session) {
  std::size_t enough = 0;
  while (enough < first.predecessors.size() && first.predecessors[enough].problem) ++enough;
  if (enough == 0 || !recurs(trial, first, enough, session)) return std::nullopt;
  for (std::size_t too_few = 0; too_few + 1 < enough;) {
    const std::size_t middle = (too_few + enough) / 2;
    (recurs(trial, first, middle, session) ? enough : too_few) = middle;
  }
  return first.predecessors[enough - 1].case_id;
}

/// For a case that does not go wrong like this alone.
void blame_predecessors(Attempt& first, const Attempt& alone, const Trial& trial,
                        Session& session) {
  first.status = Status::Flaky;
  first.reason += alone.status == Status::Pass
                      ? "; it passed alone in a fresh worker"
                      : fmt::format("; alone in a fresh worker it is {}", name_of(alone.status));
  if (const std::optional<std::string> culprit = culprit_of(trial, first, session)) {
    first.reason += fmt::format(
        "; the likely culprit is {}: a replay goes wrong with it, and not without it", *culprit);
  }
  first.reason += "; " + history_of(first);
}

/// A wrong result stays wrong; a fresh worker only tells `fail` from `flaky`.
void examine_wrong_result(Attempt& wrong, Series& series, std::size_t times) {
  Session& session = series.session();
  session.discard_worker();
  for (std::size_t i = 0; i < times && session.given_up().empty(); ++i) {
    const Attempt again = series.next();
    if (again.status == Status::Fail) continue;
    if (is_red(again.status)) {
      wrong.reason +=
          fmt::format("; run again, it ended in {}: {}", name_of(again.status), again.reason);
    } else {
      blame_predecessors(wrong, again, series.trial(), session);
    }
    return;
  }
}

/// The last attempt.
Attempt attempt_until_red(Series& series, std::size_t times) {
  Attempt attempt = series.next();
  while (--times > 0 && !is_red(attempt.status) && attempt.status != Status::Skip)
    attempt = series.next();
  return attempt;
}

/// Stops at a breakdown, since each of those costs a worker, and perhaps a timeout. A run that no
/// known issue explains takes the place of a `wrong` one that is explained.
void make_remaining_runs(Attempt& wrong, Series& series, std::size_t repeat,
                         const Expectation& expectation) {
  const auto is_explained = [&](const Attempt& attempt) {
    return expectation.explaining(symptom_of(attempt)) != nullptr;
  };
  while (series.runs() < repeat && series.session().given_up().empty()) {
    Attempt next = series.next();
    const Status status = next.status;
    if (is_red(status) && is_explained(wrong) && !is_explained(next)) wrong = std::move(next);
    if (status == Status::Skip || status > Status::Fail) return;
  }
}

/// A broken heap or a leak strikes a later case than the one that caused it.
void examine_breakdown(Attempt& first, Series& series, std::size_t times,
                       const Expectation& expectation) {
  series.session().discard_worker();
  Attempt alone = attempt_until_red(series, times);
  if (!is_red(alone.status) || expectation.explaining(symptom_of(alone)) != nullptr) {
    return blame_predecessors(first, alone, series.trial(), series.session());
  }
  alone.reason += alone.status == first.status
                      ? "; it does so in a fresh worker too"
                      : fmt::format("; in a used worker it had ended in {}: {}; {}",
                                    name_of(first.status), first.reason, history_of(first));
  first = std::move(alone);
}

void examine_first_red(Attempt& attempt, Series& series, std::size_t repeat,
                       const Expectation& expectation) {
  Session& session = series.session();
  const Status status = attempt.status;
  const bool is_expected = expectation.explaining(symptom_of(attempt)) != nullptr;
  const bool is_breakdown = status == Status::Crash || status == Status::Error;
  const bool was_alone = attempt.predecessors.empty() && !attempt.had_company;
  const std::string& op = series.trial().problem->call.op;
  // Each fresh worker builds its kernels again, which hundreds of failures cannot afford.
  const bool is_familiar = repeat == 1 && session.is_familiar(op, status);
  if (is_familiar && status == Status::Fail) {
    attempt.keeps_worker = attempt.verdict && attempt.verdict->flaw != Verdict::Flaw::Damage;
  } else if (status == Status::Fail && series.runs() > 1) {
    attempt.status = Status::Flaky;
  } else if (status == Status::Fail && !is_expected) {
    examine_wrong_result(attempt, series, std::max<std::size_t>(repeat - 1, 1));
  } else if (is_breakdown && !was_alone && !is_expected && !is_familiar) {
    examine_breakdown(attempt, series, repeat, expectation);
  } else if ((status == Status::Crash || status == Status::Timeout) && !was_alone) {
    attempt.reason += "; " + history_of(attempt);
  }
  if (is_red(status) && attempt.status == status && !is_expected) session.confirm(op, status);
}

}  // namespace

Attempt attempt_repeatedly(const Trial& trial, Session& session, const Rules& rules,
                           const Expectation& expectation) {
  const bool was_suspect = session.is_suspect();
  Series series(trial, session);
  Attempt attempt = attempt_until_red(series, rules.repeat);
  if (was_suspect && is_red(attempt.status) && !attempt.lost_link &&
      expectation.explaining(symptom_of(attempt)) == nullptr) {
    // A recorded defect may have left this behind, so only a fresh worker can tell.
    session.discard_worker();
    return attempt_repeatedly(trial, session, rules, expectation);
  }
  const std::size_t first_red = series.runs();
  const bool is_wrong = attempt.status == Status::Fail;
  if (!attempt.needs_no_rerun) examine_first_red(attempt, series, rules.repeat, expectation);
  if (is_wrong && rules.makes_all_runs)
    make_remaining_runs(attempt, series, rules.repeat, expectation);
  attempt.runs = series.runs();
  attempt.wrong_runs = series.wrong_runs();
  if (is_wrong && first_red > 1 && attempt.wrong_runs == 1 && series.is_first_usual()) {
    attempt.reason += fmt::format("; it went wrong only in run {} of {}", first_red, rules.repeat);
  } else if (is_wrong && rules.repeat > 1) {
    attempt.reason += fmt::format("; {} of {} runs went wrong", attempt.wrong_runs, attempt.runs);
  }
  return attempt;
}

}  // namespace vclcheck
