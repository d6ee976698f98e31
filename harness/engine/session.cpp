#include "harness/engine/session.hpp"

#include <thread>

#include "harness/engine/window.hpp"
#include "reference/packing.hpp"

namespace vclcheck {
namespace {

constexpr int kMostTroubles = 3;

/// After trouble, so many cases must go well before further workers are worth another start.
constexpr std::size_t kCasesBeforeColleaguesReturn = 40;

/// Even idle workers may hold memory that such a request needs.
bool needs_all_of(const DeviceInfo& device, const Request& request) {
  return bytes_of(request.buffers) > device.memory_bytes / 16;
}

/// No other case runs beside such a request, which spares the host's memory too.
bool is_large_for(const DeviceInfo& device, const Request& request) {
  constexpr std::uint64_t kLarge = std::uint64_t{256} << 20U;
  return bytes_of(request.buffers) > std::max(kLarge, most_bytes_in_flight() / 2) ||
         needs_all_of(device, request);
}

/// A card takes longer to switch between processes than to compute a small case, so those all go
/// to one worker.
Post& post_for(const Trial& trial, const std::vector<Post*>& posts) {
  constexpr std::size_t kSmall = std::size_t{300} << 10U;
  if (bytes_of(trial.request->buffers) >= kSmall) {
    return **std::min_element(posts.begin(), posts.end(),
                              [](Post* a, Post* b) { return a->backlog() < b->backlog(); });
  }
  Post& usual = **std::max_element(posts.begin(), posts.end(), [](Post* a, Post* b) {
    return a->small_trials < b->small_trials;
  });
  ++usual.small_trials;
  return usual;
}

std::string build_of(const KernelRun& launch) {
  return launch.source_name + '\n' + launch.launches.at(0).entry + '\n' + launch.options;
}

std::string not_built(const KernelRun& launch) {
  return "not run: " + launch.source_name + " does not compile";
}

/// A driver takes a while to let go of a process. The future waits for that when it is destroyed.
template <typename Process>
std::future<void> ended_meanwhile(std::unique_ptr<Process> process) {
  return std::async(std::launch::async,
                    [doomed = std::move(process)]() mutable { doomed.reset(); });
}

template <typename Process>
void end_all(std::vector<std::unique_ptr<Process>>& processes) {
  std::vector<std::future<void>> ending;
  for (std::unique_ptr<Process>& process : std::exchange(processes, {}))
    ending.push_back(ended_meanwhile(std::move(process)));
}

}  // namespace

Response Session::exchange(const Request& request) {
  const std::lock_guard lock(card_);
  return post_->worker().exchange(request, timeout_ * static_cast<double>(1 + request.timed_runs));
}

void Session::launch_ahead(std::size_t workers, bool with_spares) {
  wants_early_spares_ = with_spares;
  wanted_colleagues_ = workers - 1;
  launch_idle(launched_ahead_, workers);
}

void Session::launch_idle(std::vector<std::unique_ptr<Worker>>& idle, std::size_t workers) {
  try {
    while (idle.size() < workers) idle.push_back(target_.launch(surroundings_, observer_));
  } catch (const WorkerFailure&) {  // The first attempt meets it again, and reports it.
  }
}

void Session::take_device() {
  if (card_serves_one_) aside_.reset();
  const bool takes_spare = is_in_quarantine_ && has_room_for_spares();
  std::vector<std::unique_ptr<Worker>>& ready = takes_spare ? spares_ : launched_ahead_;
  if (takes_spare) launch_idle(spares_, 1 + wanted_colleagues_);
  if (ready.empty()) ready.push_back(target_.launch(surroundings_, observer_));
  post_ = std::make_unique<Post>(std::move(ready.front()));
  ready.erase(ready.begin());
  target_.await(post_->worker(), timeout_);
}

void Session::enlist_colleagues() {
  for (std::unique_ptr<Worker>& worker : std::exchange(launched_ahead_, {})) {
    try {
      target_.await(*worker, timeout_);
      colleagues_.push_back(std::make_unique<Post>(std::move(worker)));
    } catch (const WorkerFailure&) {  // No card has to serve several processes.
    }
  }
}

void Session::dismiss_colleagues() {
  end_all(colleagues_);
  end_all(launched_ahead_);
  cases_alone_ = 0;
}

void Session::free_the_card() {
  dismiss_colleagues();
  end_all(spares_);
  ending_.clear();
}

/// They start while the next cases run.
void Session::recall_colleagues() {
  if (!colleagues_.empty() || card_serves_one_) return;
  if (++cases_alone_ == kCasesBeforeColleaguesReturn)
    launch_idle(launched_ahead_, wanted_colleagues_);
  if (cases_alone_ == 2 * kCasesBeforeColleaguesReturn) enlist_colleagues();
}

/// Whether there were idle workers, which may have held the card.
bool Session::make_room() {
  const bool had_others =
      aside_ || !spares_.empty() || !colleagues_.empty() || !launched_ahead_.empty();
  post_.reset();
  free_the_card();
  card_serves_one_ = card_serves_one_ || had_others;
  return target_.launcher->end_kept_workers() || had_others;
}

void Session::start_worker() {
  try {
    try {
      take_device();
    } catch (const Refusal&) {
      if (!make_room()) throw;
      take_device();
    }
  } catch (const Refusal& refusal) {
    // A device that has worked may be recovering from a crash.
    if (!canaries_rejected_) given_up_ = std::string("a refusal to start: ") + refusal.what();
    throw;
  }
  if (!canaries_rejected_) check_canaries();
  enlist_colleagues();
  // An inherited worker shows that this is one of many tests.
  if ((std::exchange(wants_early_spares_, false) || post_->worker().is_inherited()) &&
      !colleagues_.empty())
    launch_idle(spares_, wanted_colleagues_);
}

void Session::check_canaries() {
  for (const bool exact : {true, false}) {
    const Problem problem = canary(exact);
    const Request request = pack(problem, {});
    Response response = exchange(request);
    if (response.outcome != Outcome::Done) {
      throw WorkerFailure(Status::Error, response.message, post_->worker().take_output());
    }
    if (judge(problem, request, std::move(response), target_.device).kind != Verdict::Kind::Fail) {
      given_up_ = "the canary, a deliberately wrong result, was not rejected";
      throw WorkerFailure(Status::Error, given_up_, post_->worker().take_output());
    }
  }
  canaries_rejected_ = true;
}

bool Session::can_start() {
  try {
    start_worker();
    return true;
  } catch (const WorkerFailure&) {
    discard_worker();
    return false;
  }
}

void Session::note_broken_build(const KernelRun& launch, Attempt& attempt) {
  broken_builds_.insert(build_of(launch));
  if (broken_sources_.insert(launch.source_name).second) {
    attempt.status = Status::Error;
    if (!launch.options.empty()) attempt.reason += " with the options " + launch.options;
  } else {
    attempt.reason = not_built(launch);
  }
}

/// Makes `post_` the one that has begun the trial, or else one that is not busy.
void Session::turn_to(const Trial& trial) {
  for (std::unique_ptr<Post>& colleague : colleagues_) {
    if (colleague->is_busy_with(trial)) return std::swap(post_, colleague);
  }
  if (post_ && post_->is_busy() && !post_->is_busy_with(trial)) discard_worker();
  if (post_ && post_->has_line() && !post_->is_next_in_line(trial)) discard_worker();
}

Answer Session::answer_from(Worker& worker, const Trial& trial, Response response,
                            std::launch judging) const {
  return {target_, trial, std::move(response), worker.take_output(), judging};
}

Answer Session::answer_to(const Trial& trial, const std::vector<Trial>& following) {
  if (post_->is_busy()) return post_->collect();
  if (post_->has_line() ||
      (is_linked() && !following.empty() && !is_large_for(target_.device, *trial.request))) {
    const std::shared_lock with_others(card_);
    return answer_from(post_->worker(), trial, post_->exchange_in_line(trial, following, timeout_),
                       std::launch::deferred);
  }
  if (needs_all_of(target_.device, *trial.request)) {
    aside_.reset();
    free_the_card();
  }
  return answer_from(post_->worker(), trial, exchange(*trial.request), std::launch::deferred);
}

/// Up to the first that needs the card alone, or will not be sent at all.
std::vector<Trial> Session::fit_to_send_ahead(std::vector<Trial> trials) const {
  const auto is_unfit = [&](const Trial& trial) {
    const std::optional<KernelRun>& launch = trial.request->kernel;
    return (launch && broken_builds_.count(build_of(*launch)) != 0) ||
           is_large_for(target_.device, *trial.request);
  };
  trials.erase(std::find_if(trials.begin(), trials.end(), is_unfit), trials.end());
  return trials;
}

std::size_t Session::trials_ahead() const {
  std::size_t count = post_ ? post_->begun() : 0;
  for (const std::unique_ptr<Post>& colleague : colleagues_) count += colleague->begun();
  return count;
}

void Session::send_ahead(const std::vector<Trial>& trials) {
  recall_colleagues();
  std::vector<Post*> posts{post_.get()};
  for (const std::unique_ptr<Post>& colleague : colleagues_) posts.push_back(colleague.get());
  const auto exchange_ahead = [this, shares = posts.size() > 1](Worker& worker,
                                                                const Trial& trial) {
    std::shared_lock with_others(card_, std::defer_lock);
    std::unique_lock alone(card_, std::defer_lock);
    shares ? with_others.lock() : alone.lock();
    return answer_from(worker, trial, worker.exchange(*trial.request, timeout_),
                       std::launch::async);
  };
  for (const Trial& trial : trials) {
    if (std::any_of(posts.begin(), posts.end(), [&](Post* p) { return p->has_begun(trial); }))
      continue;
    post_for(trial, posts).begin(trial, exchange_ahead);
  }
}

Attempt Session::attempt(const Trial& trial) {
  Attempt attempt;
  const std::vector<Trial> following = fit_to_send_ahead(std::exchange(announced_, {}));
  turn_to(trial);
  if (const auto& launch = trial.request->kernel;
      launch && broken_builds_.count(build_of(*launch)) != 0) {
    if (post_ && post_->has_line()) discard_worker();
    attempt.reason = not_built(*launch);
    return attempt;
  }

  attempt.had_company = post_ && post_->is_busy() && !colleagues_.empty();
  bool is_starting = !post_;
  try {
    if (is_starting) start_worker();
    is_starting = false;
    attempt.predecessors = post_->history();
    Answer answer = answer_to(trial, following);
    consecutive_troubles_ = 0;
    post_->remember(trial);
    if (answer.outcome() == Outcome::Done && !is_linked()) send_ahead(following);
    answer.enter_into(attempt);
    if (answer.outcome() == Outcome::Unbuildable)
      note_broken_build(trial.request->kernel.value(), attempt);
  } catch (const WorkerFailure& failure) {
    attempt.status = failure.status;
    attempt.reason = std::string(is_starting ? "while starting, " : "") + failure.what();
    attempt.output = failure.output;
    attempt.signal = failure.signal;
    discard_worker();
    attempt.lost_link = attempt.needs_no_rerun = failure.is_of_link;
    if (is_starting || failure.status == Status::Timeout || failure.is_of_link) {
      note_trouble(failure.is_of_link);
    } else {
      consecutive_troubles_ = 0;
    }
  }
  attempt.symptom = attempt.status;
  if (!attempt.verdict) attempt.cause = attempt.reason;
  return attempt;
}

void Session::discard_worker() {
  if (post_ && is_in_quarantine_ && has_room_for_spares())
    ending_.push_back(ended_meanwhile(std::move(post_)));
  post_.reset();
  if (!is_in_quarantine_) dismiss_colleagues();
}

void Session::enter_quarantine() {
  if (post_ && post_->is_busy()) discard_worker();
  std::swap(post_, aside_);
  is_in_quarantine_ = true;
}

void Session::leave_quarantine(bool may_have_done_damage) {
  if (post_ && may_have_done_damage) post_->is_suspect = true;
  // On a CPU, kernels write into the worker's own heap.
  if (is_suspect() && target_.device.is_cpu) discard_worker();
  try {
    // After an illegal access, a driver refuses all further work.
    if (is_suspect()) check_canaries();
  } catch (const WorkerFailure&) {
    discard_worker();
  }
  std::swap(post_, aside_);
  is_in_quarantine_ = false;
}

void Session::finish() {
  if (post_) colleagues_.push_back(std::move(post_));
  for (const std::unique_ptr<Post>& post : colleagues_) {
    if (!post->is_busy() && !post->has_line()) post->worker().keep();
  }
  for (std::unique_ptr<Worker>& spare : std::exchange(spares_, {})) {
    spare->keep();
    ending_.push_back(ended_meanwhile(std::move(spare)));
  }
  colleagues_.push_back(std::move(aside_));
  end_all(colleagues_);
  ending_.clear();
}

void Session::note_trouble(bool lost_link) {
  if (++consecutive_troubles_ == kMostTroubles && given_up_.empty())
    given_up_ = lost_link ? "three tries to reach its machine"
                          : "three consecutive timeouts or failed restarts";
  // A network may take a moment to come back.
  if (lost_link && given_up_.empty())
    std::this_thread::sleep_for(std::chrono::seconds(consecutive_troubles_));
}

void Session::excuse_timeout() {
  if (consecutive_troubles_ == kMostTroubles) given_up_.clear();
  consecutive_troubles_ = std::max(consecutive_troubles_ - 1, 0);
}

}  // namespace vclcheck
