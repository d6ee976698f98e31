#include <boost/algorithm/string.hpp>
#include <mutex>

#include "harness/base/errors.hpp"
#include "harness/base/interruption.hpp"
#include "harness/base/text.hpp"
#include "harness/suite/suite.hpp"
#include "harness/targets/host_memory.hpp"
#include "harness/targets/link/linked_worker.hpp"

namespace vclcheck {
namespace {

/// A link takes many round trips to open, so it is kept for the next worker of the same program.
class LinkedLauncher final : public Launcher {
 public:
  explicit LinkedLauncher(std::unique_ptr<Machine> machine) : machine_(std::move(machine)) {}

  [[nodiscard]] std::string host() const override { return machine_->name; }
  [[nodiscard]] std::string where() const override { return machine_->option; }

  [[nodiscard]] std::uint64_t spare_memory() const override {
    return spare_share_of(greeting().free_memory);
  }

  [[nodiscard]] bool has(const std::string& worker) const override {
    const std::optional<std::vector<std::string>> known = machine_->workers(is_interrupted);
    return contains(known ? *known : greeting().workers, worker);
  }

  [[nodiscard]] std::unique_ptr<Launched> launch(const Launch& launch) const override {
    const std::string& worker = launch.worker;
    return linked_worker(
        launch,
        {[this, worker](const IsCancelled& is_cancelled) { return link_to(worker, is_cancelled); },
         [this, worker](std::unique_ptr<Link> link) { keep(worker, std::move(link)); }});
  }

 private:
  static bool is_interrupted() { return interruption() != 0; }

  std::unique_ptr<Link> link_to(const std::string& worker, const IsCancelled& is_cancelled) const {
    for (std::unique_lock lock(mutex_); auto kept = idle_.extract(worker);) {
      if (kept.mapped()->is_fresh()) return std::move(kept.mapped());
    }
    auto link = std::make_unique<Link>(machine_->relay_command(worker, is_cancelled), is_cancelled);
    const std::lock_guard lock(mutex_);
    if (!greeting_) greeting_ = link->greeting();
    return link;
  }

  void keep(const std::string& worker, std::unique_ptr<Link> link) const {
    const std::lock_guard lock(mutex_);
    idle_.emplace(worker, std::move(link));
  }

  /// Of the first worker that is there.
  Greeting greeting() const {
    const std::lock_guard one_search(searching_);
    std::optional<LinkFailure> first;
    for (const char* worker : {"openmp", "opencl", "own-opencl", "cuda"}) {
      if (const std::lock_guard lock(mutex_); greeting_) break;
      try {
        keep(worker, link_to(worker, is_interrupted));
      } catch (const LinkFailure& failure) {
        if (!boost::contains(failure.what(), "exited with") ||
            boost::contains(failure.what(), "code 255"))
          throw;
        if (!first) first = failure;
      }
    }
    const std::lock_guard lock(mutex_);
    if (!greeting_) throw LinkFailure(first.value());
    return *greeting_;
  }

  std::unique_ptr<Machine> machine_;
  mutable std::mutex searching_;
  mutable std::mutex mutex_;
  mutable std::optional<Greeting> greeting_;
  mutable std::multimap<std::string, std::unique_ptr<Link>> idle_;
};

std::unique_ptr<Machine> machine_at(const std::string& where) {
  if (boost::istarts_with(where, "ssh://") || boost::istarts_with(where, "adb://"))
    return addressed_machine(where);
  if (is_host_file(where)) return described_machine(where);
  throw InputError(
      "--on takes here, ssh://[USER@]HOST[:PORT], adb://SERIAL or a *.host.toml file, not '" +
      printable(where) + "'");
}

}  // namespace

const Launcher& launcher_for(const std::string& where) {
  static std::mutex mutex;
  static std::map<std::string, LinkedLauncher> launchers;
  if (where == "here") return local_launcher();
  std::unique_ptr<Machine> machine = machine_at(where);
  const std::string option = machine->option;
  const std::lock_guard lock(mutex);
  return launchers.try_emplace(option, std::move(machine)).first->second;
}

}  // namespace vclcheck
