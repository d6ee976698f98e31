#include "harness/targets/discovery.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <future>

#include <set>
#include "harness/base/errors.hpp"
#include "harness/base/interruption.hpp"
#include "harness/base/text.hpp"
#include "harness/targets/requirements.hpp"
#include "harness/targets/troubles.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck {
namespace {

Inventory ask_worker(const std::string& worker, std::vector<std::string> words,
                     const TargetSelection& selection) {
  if (!selection.launcher->has(worker)) {
    return {{}, "this build has no " + worker + " worker"};
  }
  words.insert(words.begin(), "list");
  Worker asked({worker, std::move(words)}, nullptr, *selection.launcher);
  Inventory inventory = asked.inventory(Seconds(selection.timeout_seconds));
  asked.keep();
  return inventory;
}

void add_targets(const LibraryChoice& choice, const WorkerProgram& worker,
                 const TargetSelection& selection, Discovery& found) {
  Inventory inventory = ask_worker(worker.name, choice.words, selection);
  const std::string& missing = inventory.missing;
  // A library that is not installed says the same without the setting.
  if (!missing.empty() && !choice.words.empty() &&
      missing != ask_worker(worker.name, {}, selection).missing) {
    throw InputError(fmt::format("--library {}: {}", choice.as_given, missing));
  }
  if (inventory.devices.empty())
    found.absences.push_back(
        {choice, worker.backend, missing.empty() ? inventory.note : missing, selection.launcher});
  const std::size_t earlier = found.targets.size();
  inventory.library.name = choice.name;
  inventory.library.setting = choice.setting;
  if (!choice.version.empty()) inventory.library.version = choice.version;
  for (const DeviceInfo& device : inventory.devices) {
    const HostedTarget target{{inventory.library, device}, selection.launcher->host()};
    if (auto binding = choice.bind(target); binding->has_code())
      found.targets.push_back({target, choice, worker, std::move(binding), selection.launcher});
  }
  if (!inventory.devices.empty() && found.targets.size() == earlier)
    found.absences.push_back(
        {choice, worker.backend, "none matches the `device` of an entry", selection.launcher});
  // Every library's worker hears the same from the drivers.
  if (missing.empty() && selection.launcher->has(worker.name))
    found.troubles.emplace(worker.backend, inventory.troubles);
}

/// One worker after another, since a card may serve only one process.
Discovery discover_backend(const std::string& backend, const std::vector<LibraryChoice>& libraries,
                           const TargetSelection& selection) {
  Discovery found;
  for (const LibraryChoice& choice : libraries) {
    for (const WorkerProgram& worker : choice.workers) {
      if (worker.backend != backend) continue;
      try {
        add_targets(choice, worker, selection, found);
      } catch (const WorkerFailure& failure) {
        if (failure.is_of_link)
          throw LinkFailure(
              boost::erase_first_copy(std::string(failure.what()),
                                      "the link to " + selection.launcher->host() + " was lost: "));
        found.problems.push_back(
            {backend, boost::trim_copy(fmt::format("{} discovery failed: {}\n{}",
                                                   choice.is_default() ? backend : choice.label,
                                                   failure.what(), failure.output))});
      }
    }
  }
  return found;
}

/// A run on one device must not suffer from another backend's broken driver.
bool is_wanted(const std::string& backend, const TargetSelection& selection) {
  if (!selection.backends.empty() && !contains(selection.backends, backend)) return false;
  const auto names_another = [&](const std::string& glob) {
    const std::string head = glob.substr(0, glob.find_first_of("-*"));
    return head != backend && contains(kBackends, head);
  };
  return selection.globs.empty() ||
         !std::all_of(selection.globs.begin(), selection.globs.end(), names_another);
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

void add_part(const Discovery& more, Discovery& found) {
  for (const DeviceInfo& device : more.devices()) {
    std::copy_if(more.targets.begin(), more.targets.end(), std::back_inserter(found.targets),
                 [&](const BoundTarget& target) { return target.device.id == device.id; });
  }
  append(found.absences, more.absences);
  append(found.absent_libraries, more.absent_libraries);
  found.troubles.insert(more.troubles.begin(), more.troubles.end());
  append(found.obstacles, more.obstacles);
  append(found.idle, more.idle);
  append(found.problems, more.problems);
}

struct MachineAnswer {
  TargetSelection selection;  ///< With its launcher.
  Discovery found{};
  bool is_reached = true;
};

MachineAnswer ask_machine(const std::vector<LibraryChoice>& libraries, TargetSelection selection,
                          const Launcher* launcher) {
  selection.launcher = launcher;
  MachineAnswer answer{std::move(selection)};
  try {
    // One try is enough for a machine that does not answer.
    static_cast<void>(launcher->has(std::string(kBackends.front())));
    std::vector<std::future<Discovery>> parts;
    for (const std::string_view backend : kBackends) {
      if (!is_wanted(std::string(backend), answer.selection)) continue;
      parts.push_back(std::async(std::launch::async, discover_backend, std::string(backend),
                                 std::cref(libraries), std::cref(answer.selection)));
    }
    for (std::future<Discovery>& part : parts) add_part(part.get(), answer.found);
    weigh_troubles(answer.selection, answer.found);
  } catch (const LinkFailure& failure) {
    if (interruption() != 0) throw Interrupted();
    answer.found = {};
    answer.found.problems = {
        {"", fmt::format("{} cannot be used: {}", launcher->host(), failure.what())}};
    answer.is_reached = false;
  }
  return answer;
}

bool is_selected(const std::vector<std::string>& globs, const BoundTarget& target) {
  return device_matches(globs, target.device) ||
         any_glob_matches(globs, target.device.id + "@" + target.host);
}

void require_matches(const std::vector<std::string>& globs,
                     const std::vector<MachineAnswer>& answers) {
  Discovery all;
  for (const MachineAnswer& answer : answers) add_part(answer.found, all);
  const std::vector<BoundTarget>& targets = all.targets;
  // After a crash in discovery, or without any device for a library, that is the news.
  const bool has_other_news =
      !all.problems.empty() ||
      std::any_of(all.absences.begin(), all.absences.end(), [&](const Absence& absence) {
        return targets.empty() && !absence.library.is_default();
      });
  for (const std::string& glob : globs) {
    if (!has_other_news && std::none_of(targets.begin(), targets.end(), [&](auto& target) {
          return is_selected({glob}, target);
        })) {
      throw InputError("--device " + glob + " matches no device; `vclcheck devices` lists them" +
                       unusable_clauses(all.unusable(), ""));
    }
  }
}

void note_if_absent(const LibraryChoice& choice, const std::string& host, Discovery& found) {
  for (const BoundTarget& target : found.targets) {
    if (target.choice.option == choice.option) return;
  }
  std::vector<std::string> reasons;
  for (const Absence& absence : found.absences) {
    if (absence.library.option == choice.option) reasons.push_back(absence.why);
  }
  if (reasons.empty()) reasons.emplace_back("none of its devices was selected or answered");
  found.absent_libraries.push_back({host, choice.label, boost::join(reasons, "; ")});
}

/// False if `--device` has left out all that the machine has, which then need not pass anything.
bool apply_selection(const std::vector<LibraryChoice>& libraries, bool is_only_machine,
                     MachineAnswer& answer) {
  const TargetSelection& selection = answer.selection;
  Discovery& found = answer.found;
  std::vector<BoundTarget>& targets = found.targets;
  if (!answer.is_reached) return true;
  targets.erase(std::remove_if(targets.begin(), targets.end(),
                               [&](auto& target) { return !is_selected(selection.globs, target); }),
                targets.end());
  if (targets.empty() && !selection.globs.empty() && !is_only_machine) return false;
  for (const LibraryChoice& choice : libraries) {
    const bool is_default_run = choice.is_default() && libraries.size() == 1;
    if (!choice.is_optional && !is_default_run)
      note_if_absent(choice, selection.launcher->host(), found);
  }
  check_requirements(selection, libraries, found);
  for (DeviceProblem& problem : found.problems) {
    if (selection.launcher->is_linked())
      problem.message.insert(0, "on " + selection.launcher->host() + ", ");
  }
  return true;
}

}  // namespace

bool device_matches(const std::vector<std::string>& globs, const DeviceInfo& device) {
  return any_glob_matches(globs, device.id) || any_glob_matches(globs, device.name);
}

std::vector<DeviceInfo> Discovery::devices() const {
  std::vector<DeviceInfo> distinct;
  std::set<std::string> ids;
  for (const BoundTarget& target : targets) {
    if (ids.insert(target.device.id + "@" + target.host).second) distinct.push_back(target.device);
  }
  return distinct;
}

std::vector<Unusable> Discovery::unusable() const {
  std::vector<Unusable> entries;
  entries.reserve(obstacles.size());
  for (const Obstacle& obstacle : obstacles) entries.push_back(obstacle.unusable);
  return entries;
}

std::vector<const Launcher*> launchers_of(const TargetSelection& selection) {
  if (selection.launcher != nullptr) return {selection.launcher};
  std::vector<const Launcher*> launchers;
  for (const std::string& where : selection.machines) {
    const Launcher* launcher = &launcher_for(where);
    if (contains(launchers, launcher)) continue;
    for (const Launcher* other : launchers) {
      if (other->host() == launcher->host())
        throw InputError(
            fmt::format("--on {}: another machine has the name {} too", where, other->host()));
    }
    launchers.push_back(launcher);
  }
  return launchers.empty() ? std::vector{&local_launcher()} : launchers;
}

TargetSelection selection_on(const Launcher& launcher, Seconds timeout,
                             std::vector<std::string> backends) {
  TargetSelection selection;
  selection.backends = std::move(backends);
  selection.timeout_seconds = timeout.count();
  selection.launcher = &launcher;
  return selection;
}

Discovery discover_targets(const std::vector<LibraryChoice>& libraries,
                           const TargetSelection& selection) {
  const std::vector<const Launcher*> launchers = launchers_of(selection);
  std::vector<std::future<MachineAnswer>> asked;
  asked.reserve(launchers.size());
  for (const Launcher* launcher : launchers)
    asked.push_back(
        std::async(std::launch::async, ask_machine, std::cref(libraries), selection, launcher));
  std::vector<MachineAnswer> answers;
  answers.reserve(asked.size());
  for (std::future<MachineAnswer>& answer : asked) answers.push_back(answer.get());
  require_matches(selection.globs, answers);

  const bool has_link =
      std::any_of(launchers.begin(), launchers.end(), std::mem_fn(&Launcher::is_linked));
  Discovery found;
  for (MachineAnswer& answer : answers) {
    if (apply_selection(libraries, answers.size() == 1, answer) && has_link)
      found.hosts.push_back(answer.selection.launcher->host());
    add_part(answer.found, found);
  }
  return found;
}

}  // namespace vclcheck
