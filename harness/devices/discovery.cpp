#include "harness/devices/discovery.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <future>

#include "harness/results/caveats.hpp"
#include "harness/suite/known_issues.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck {
namespace {

Inventory ask_worker(const std::string& backend, Seconds timeout) {
  if (!std::filesystem::exists(installation::worker(backend))) {
    return {{}, "this build has no " + backend + " worker"};
  }
  try {
    return Worker(backend, {"list"}).inventory(timeout);
  } catch (const WorkerFailure& failure) {
    // A node without OpenCL lacks the loader itself; that is no broken driver.
    if (!boost::contains(failure.output, "libOpenCL.so.1: cannot open shared object file")) throw;
    return {{}, "the OpenCL ICD loader (libOpenCL.so.1) is not installed"};
  }
}

/// A run on one device must not suffer from another backend's broken driver.
bool is_wanted(const std::string& backend, const DeviceSelection& selection) {
  if (!selection.backends.empty() && !contains(selection.backends, backend)) return false;
  const auto names_another = [&](const std::string& glob) {
    const std::string head = glob.substr(0, glob.find_first_of("-*"));
    return head != backend && contains(kBackends, head);
  };
  return selection.globs.empty() ||
         !std::all_of(selection.globs.begin(), selection.globs.end(), names_another);
}

std::size_t count_of(const Discovery& found, const std::string& backend) {
  return static_cast<std::size_t>(
      std::count_if(found.devices.begin(), found.devices.end(),
                    [&](const DeviceInfo& d) { return backend.empty() || d.backend == backend; }));
}

/// Each after a semicolon, to end a message. An empty `backend` stands for all.
std::string unusable_clauses(const std::vector<Unusable>& unusable, const std::string& backend) {
  std::string text;
  for (const Unusable& entry : unusable) {
    if (backend.empty() || entry.backend == backend)
      text += "; " + unusable_text(entry.backend, entry.message);
  }
  return text;
}

/// Each required backend that can drive a GPU must have one; without such, any backend will do.
void check_gpu(const std::vector<std::string>& required, Discovery& found) {
  std::vector<std::string> backends;
  std::copy_if(
      required.begin(), required.end(), std::back_inserter(backends),
      [](const std::string& name) { return contains(kBackends, name) && name != "openmp"; });
  if (backends.empty()) backends.emplace_back();
  for (const std::string& backend : backends) {
    if (const auto lack = lack_of_gpu(found.devices, found.unusable, backend))
      found.problems.push_back({backend, *lack});
  }
}

void check_required(const std::string& required, const DeviceSelection& selection,
                    Discovery& found) {
  if (required == "gpu") {
    check_gpu(selection.required, found);
  } else if (required == "f64") {
    for (const DeviceInfo& device : found.devices) {
      if (!device.fp64)
        found.problems.push_back(
            {device.backend, "f64 is required, but " + device.id + " has no fp64"});
    }
    if (found.devices.empty())
      found.problems.push_back({"", "f64 is required, but there is no device"});
  } else if (!contains(kBackends, required)) {
    throw InputError(fmt::format("--require takes {}, gpu or f64, not '{}'",
                                 fmt::join(kBackends, ", "), required));
  } else if (count_of(found, required) == 0) {
    const auto why = found.absences.find(required);
    found.problems.push_back(
        {required,
         fmt::format("{} is required, but has no device: {}{}", required,
                     why != found.absences.end() ? why->second : "none was selected or answered",
                     unusable_clauses(found.unusable, required))});
  }
}

void check_expected(const std::string& expected, Discovery& found) {
  const std::size_t equals = expected.find('=');
  const std::string backend = equals == std::string::npos ? "" : expected.substr(0, equals);
  const char* const end = expected.data() + expected.size();
  std::size_t count = 0;
  const auto parsed =
      std::from_chars(expected.data() + (backend.empty() ? 0 : equals + 1), end, count);
  if (parsed.ec != std::errc() || parsed.ptr != end ||
      (!backend.empty() && !contains(kBackends, backend))) {
    throw InputError("--expect-devices takes N or BACKEND=N, not '" + expected + "'");
  }
  if (count_of(found, backend) >= count) return;
  found.problems.push_back(
      {backend, fmt::format("expected {} {}devices, but found {}", count,
                            backend.empty() ? "" : backend + " ", count_of(found, backend))});
}

void apply_globs(const std::vector<std::string>& globs, Discovery& found) {
  std::vector<DeviceInfo>& devices = found.devices;
  for (const std::string& glob : globs) {
    // After a crash in discovery, that is the news.
    if (found.problems.empty() && std::none_of(devices.begin(), devices.end(), [&](auto& d) {
          return device_matches({glob}, d);
        })) {
      throw InputError("--device " + glob + " matches no device; `vclcheck devices` lists them" +
                       unusable_clauses(found.unusable, ""));
    }
  }
  devices.erase(std::remove_if(devices.begin(), devices.end(),
                               [&](auto& d) { return !device_matches(globs, d); }),
                devices.end());
}

}  // namespace

Discovery discover_devices(const DeviceSelection& selection) {
  std::vector<std::pair<std::string, std::future<Inventory>>> answers;
  for (const std::string_view name : kBackends) {
    const std::string backend(name);
    if (!is_wanted(backend, selection)) continue;
    answers.emplace_back(backend, std::async(std::launch::async, ask_worker, backend,
                                             Seconds(selection.timeout_seconds)));
  }
  Discovery found;
  for (auto& [backend, answer] : answers) {
    try {
      const Inventory inventory = answer.get();
      if (inventory.devices.empty()) found.absences[backend] = inventory.note;
      found.devices.insert(found.devices.end(), inventory.devices.begin(), inventory.devices.end());
      for (const std::string& message : inventory.unusable)
        found.unusable.push_back({host_name(), backend, message});
    } catch (const WorkerFailure& failure) {
      found.problems.push_back(
          {backend, boost::trim_copy(fmt::format("{} discovery failed: {}\n{}", backend,
                                                 failure.what(), failure.output))});
    }
  }
  apply_globs(selection.globs, found);
  for (const std::string& required : selection.required) check_required(required, selection, found);
  for (const std::string& expected : selection.expected) check_expected(expected, found);
  return found;
}

std::optional<std::string> lack_of_gpu(const std::vector<DeviceInfo>& devices,
                                       const std::vector<Unusable>& unusable,
                                       const std::string& backend) {
  bool has_cpu = false;
  for (const DeviceInfo& device : devices) {
    if (!backend.empty() && device.backend != backend) continue;
    if (!device.is_cpu) return std::nullopt;
    has_cpu = true;
  }
  return fmt::format("a GPU is required{}, but {}{}", backend.empty() ? "" : " for " + backend,
                     has_cpu ? "only CPU devices are selected" : "no device is selected",
                     unusable_clauses(unusable, backend));
}

std::string card_of(const DeviceInfo& device) {
  return device.card.empty() ? device.id : device.card;
}

}  // namespace vclcheck
