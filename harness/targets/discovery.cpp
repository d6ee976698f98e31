#include "harness/targets/discovery.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <future>

#include <set>
#include "harness/base/errors.hpp"
#include "harness/base/machine.hpp"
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
  try {
    Worker asked({worker, std::move(words)}, nullptr, *selection.launcher);
    Inventory inventory = asked.inventory(Seconds(selection.timeout_seconds));
    asked.keep();
    return inventory;
  } catch (const WorkerFailure& failure) {
    // A node without OpenCL lacks the loader itself; that is no broken driver.
    if (!boost::contains(failure.output, "libOpenCL.so.1: cannot open shared object file")) throw;
    return {{}, "the OpenCL ICD loader (libOpenCL.so.1) is not installed"};
  }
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
    found.absences.push_back({choice, worker.backend, missing.empty() ? inventory.note : missing});
  const std::size_t earlier = found.targets.size();
  inventory.library.name = choice.name;
  inventory.library.setting = choice.setting;
  if (!choice.version.empty()) inventory.library.version = choice.version;
  for (const DeviceInfo& device : inventory.devices) {
    const Target target{inventory.library, device};
    if (auto binding = choice.bind(target); binding->has_code())
      found.targets.push_back({target, choice, worker, std::move(binding), selection.launcher});
  }
  if (!inventory.devices.empty() && found.targets.size() == earlier)
    found.absences.push_back({choice, worker.backend, "none matches the `device` of an entry"});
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

void add_backend(const Discovery& more, Discovery& found) {
  for (const DeviceInfo& device : more.devices()) {
    std::copy_if(more.targets.begin(), more.targets.end(), std::back_inserter(found.targets),
                 [&](const LocalTarget& target) { return target.device.id == device.id; });
  }
  found.absences.insert(found.absences.end(), more.absences.begin(), more.absences.end());
  found.troubles.insert(more.troubles.begin(), more.troubles.end());
  found.problems.insert(found.problems.end(), more.problems.begin(), more.problems.end());
}

void apply_globs(const std::vector<std::string>& globs, Discovery& found) {
  std::vector<LocalTarget>& targets = found.targets;
  // After a crash in discovery, or without any device for a library, that is the news.
  const bool has_other_news =
      !found.problems.empty() ||
      std::any_of(found.absences.begin(), found.absences.end(), [&](const Absence& absence) {
        return targets.empty() && !absence.library.is_default();
      });
  for (const std::string& glob : globs) {
    if (!has_other_news && std::none_of(targets.begin(), targets.end(), [&](auto& target) {
          return device_matches({glob}, target.device);
        })) {
      throw InputError("--device " + glob + " matches no device; `vclcheck devices` lists them" +
                       unusable_clauses(found.unusable(), ""));
    }
  }
  targets.erase(std::remove_if(targets.begin(), targets.end(),
                               [&](auto& target) { return !device_matches(globs, target.device); }),
                targets.end());
}

void note_if_absent(const LibraryChoice& choice, Discovery& found) {
  for (const LocalTarget& target : found.targets) {
    if (target.choice.option == choice.option) return;
  }
  std::vector<std::string> reasons;
  for (const Absence& absence : found.absences) {
    if (absence.library.option == choice.option) reasons.push_back(absence.why);
  }
  if (reasons.empty()) reasons.emplace_back("none of its devices was selected or answered");
  found.absent_libraries.push_back({host_name(), choice.label, boost::join(reasons, "; ")});
}

}  // namespace

bool device_matches(const std::vector<std::string>& globs, const DeviceInfo& device) {
  return any_glob_matches(globs, device.id) || any_glob_matches(globs, device.name);
}

std::vector<DeviceInfo> Discovery::devices() const {
  std::vector<DeviceInfo> distinct;
  std::set<std::string> ids;
  for (const LocalTarget& target : targets) {
    if (ids.insert(target.device.id).second) distinct.push_back(target.device);
  }
  return distinct;
}

std::vector<Unusable> Discovery::unusable() const {
  std::vector<Unusable> entries;
  entries.reserve(obstacles.size());
  for (const Obstacle& obstacle : obstacles) entries.push_back(obstacle.unusable);
  return entries;
}

Discovery discover_targets(const std::vector<LibraryChoice>& libraries,
                           const TargetSelection& selection) {
  std::vector<std::future<Discovery>> answers;
  for (const std::string_view name : kBackends) {
    const std::string backend(name);
    if (!is_wanted(backend, selection)) continue;
    answers.push_back(std::async(std::launch::async, discover_backend, backend,
                                 std::cref(libraries), std::cref(selection)));
  }
  Discovery found;
  for (std::future<Discovery>& answer : answers) add_backend(answer.get(), found);
  weigh_troubles(selection, found);
  apply_globs(selection.globs, found);
  for (const LibraryChoice& choice : libraries) {
    const bool is_default_run = choice.is_default() && libraries.size() == 1;
    if (!choice.is_optional && !is_default_run) note_if_absent(choice, found);
  }
  check_requirements(selection, libraries, found);
  return found;
}

}  // namespace vclcheck
