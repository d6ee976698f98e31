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
    return spare_share_of(first_contact(is_interrupted).greeting.free_memory);
  }

  [[nodiscard]] bool has(const std::string& worker) const override {
    const std::optional<std::vector<std::string>> known = machine_->workers(is_interrupted);
    return contains(known ? *known : first_contact(is_interrupted).greeting.workers, worker);
  }

  [[nodiscard]] std::unique_ptr<Launched> launch(const Launch& launch) const override {
    const std::string& worker = launch.worker;
    return linked_worker(
        launch,
        {[this, worker](const IsCancelled& is_cancelled) { return link_to(worker, is_cancelled); },
         [this, worker](std::unique_ptr<Link> link) { keep(worker, std::move(link)); }});
  }

 private:
  struct Contact {
    Greeting greeting;
    std::string extension;  ///< Of the workers' files.
  };

  static bool is_interrupted() { return interruption() != 0; }

  std::unique_ptr<Link> link_to(const std::string& worker, const IsCancelled& is_cancelled) const {
    const std::string extension =
        machine_->workers(is_cancelled) ? "" : first_contact(is_cancelled).extension;
    for (const std::lock_guard lock(mutex_); auto kept = idle_.extract(worker);) {
      if (kept.mapped()->is_fresh()) return std::move(kept.mapped());
    }
    return std::make_unique<Link>(machine_->relay_command(worker + extension, is_cancelled),
                                  is_cancelled);
  }

  void keep(const std::string& worker, std::unique_ptr<Link> link) const {
    const std::lock_guard lock(mutex_);
    idle_.emplace(worker, std::move(link));
  }

  /// With the first worker that is there.
  Contact first_contact(const IsCancelled& is_cancelled) const {
    const std::lock_guard one_search(searching_);
    if (contact_) return *contact_;
    const std::optional<std::vector<std::string>> known = machine_->workers(is_cancelled);
    std::optional<LinkFailure> first;
    for (const std::string worker : {"openmp", "opencl", "own-opencl", "own-program", "cuda"}) {
      for (const char* extension : {"", ".exe"}) {
        if (known && !contains(*known, worker + extension)) continue;
        try {
          auto link = std::make_unique<Link>(
              machine_->relay_command(worker + extension, is_cancelled), is_cancelled);
          contact_ = {link->greeting(), extension};
          keep(worker, std::move(link));
          return *contact_;
        } catch (const LinkFailure& failure) {
          if (!failure.is_about_command) throw;
          if (!first) first = failure;
        }
      }
    }
    throw first.value_or(LinkFailure("there are no workers for it"));
  }

  std::unique_ptr<Machine> machine_;
  mutable std::mutex searching_;
  mutable std::mutex mutex_;
  mutable std::optional<Contact> contact_;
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
