#pragma once

#include <memory>
#include <set>
#include <shared_mutex>

#include "harness/engine/post.hpp"
#include "harness/targets/bound_target.hpp"

namespace vclcheck {

/// One target and its workers. Use it from one thread.
class Session {
 public:
  /// `card` is held while the device works.
  Session(BoundTarget target, Seconds timeout, std::shared_mutex& card)
      : target_(std::move(target)), timeout_(timeout), card_(card) {}

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] const BoundTarget& target() const { return target_; }
  /// Why nothing more is run on the device; empty as long as it is in use.
  [[nodiscard]] const std::string& given_up() const { return given_up_; }
  [[nodiscard]] std::string loss_message() const {
    return target_.name() + " was given up after " + given_up_;
  }

  /// Applies to the workers that start from now on. They get no canaries, which would be observed.
  void inspect(Surroundings surroundings, StepObserver* observer) {
    surroundings_ = std::move(surroundings);
    observer_ = observer;
    canaries_rejected_ = true;
  }

  /// Whether this run has seen enough failures of the operation recur in a fresh worker.
  [[nodiscard]] bool is_familiar(const std::string& op, Status status) const {
    constexpr std::size_t kAlwaysExamined = 8;
    return confirmed_.size() >= kAlwaysExamined && confirmed_.count({op, status}) != 0;
  }
  void confirm(const std::string& op, Status status) { confirmed_.emplace(op, status); }

  /// Starts a worker if there is none. Throws Interrupted, or InputError for a library file that
  /// does not describe its code.
  Attempt attempt(const Trial& trial);
  /// The workers get these trials as soon as the next one is answered, and work on them while that
  /// answer is judged; a linked worker gets them at once. If a worker is discarded meanwhile, its
  /// trial starts afresh.
  void announce(std::vector<Trial> following) { announced_ = std::move(following); }
  /// How many announced trials the workers have been given.
  [[nodiscard]] std::size_t trials_ahead() const;

  /// Lets the driver start while the first case is being prepared. All but one of these workers
  /// only take announced trials. They end when something goes wrong, and return after a while.
  /// Spares for the quarantine start early, or else with its first case.
  void launch_ahead(std::size_t workers, bool with_spares);
  /// Starts a worker, and says whether it took the device. Throws only Interrupted.
  bool can_start();
  /// For a worker that may have been damaged.
  void discard_worker();
  /// Until `leave_quarantine`, cases go to a second worker, which they share only with others that
  /// may break it. The first one then need not start and build its kernels again.
  void enter_quarantine();
  void leave_quarantine(bool may_have_done_damage);
  /// Whether this is that worker, and an earlier case may have damaged it.
  [[nodiscard]] bool is_suspect() const { return post_ && post_->is_suspect; }

  /// Offers the workers to a later run.
  void finish();

  /// A known hang is no sign of a lost device.
  void excuse_timeout();

 private:
  void start_worker();
  void take_device();
  void launch_idle(std::vector<std::unique_ptr<Worker>>& idle, std::size_t workers);
  void enlist_colleagues();
  void dismiss_colleagues();
  void recall_colleagues();
  void free_the_card();
  [[nodiscard]] bool has_room_for_spares() const {
    return wanted_colleagues_ > 0 && !card_serves_one_;
  }
  bool make_room();
  void turn_to(const Trial& trial);
  Answer answer_from(Worker& worker, const Trial& trial, Response response,
                     std::launch judging) const;
  Answer answer_to(const Trial& trial, const std::vector<Trial>& following);
  [[nodiscard]] std::vector<Trial> fit_to_send_ahead(std::vector<Trial> trials) const;
  [[nodiscard]] bool is_linked() const { return target_.launcher->is_linked(); }
  void send_ahead(const std::vector<Trial>& trials);
  Response exchange(const Request& request);
  void check_canaries();
  void note_broken_build(const KernelRun& launch, Attempt& attempt);
  void note_trouble(bool lost_link);

  BoundTarget target_;
  Seconds timeout_;
  std::shared_mutex& card_;
  Surroundings surroundings_;
  StepObserver* observer_ = nullptr;
  std::multiset<std::pair<std::string, Status>> confirmed_;
  std::set<std::string> broken_sources_;
  std::set<std::string> broken_builds_;
  std::unique_ptr<Post> post_;   ///< Of the current trial.
  std::unique_ptr<Post> aside_;  ///< The quarantine's, or the usual one during a quarantine.
  std::vector<std::unique_ptr<Post>> colleagues_;
  std::vector<std::unique_ptr<Worker>> launched_ahead_;
  /// Cases that break their worker come in rows, and each would wait for the driver to start.
  std::vector<std::unique_ptr<Worker>> spares_;
  std::vector<std::future<void>> ending_;
  std::vector<Trial> announced_;
  std::size_t wanted_colleagues_ = 0;
  std::size_t cases_alone_ = 0;
  bool wants_early_spares_ = false;
  bool is_in_quarantine_ = false;
  bool card_serves_one_ = false;
  bool canaries_rejected_ = false;
  int consecutive_troubles_ = 0;
  std::string given_up_;
};

}  // namespace vclcheck
