#include "harness/targets/requirements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck {
namespace {

std::size_t count_of(const Discovery& found, const std::string& backend) {
  const std::vector<DeviceInfo> devices = found.devices();
  return static_cast<std::size_t>(
      std::count_if(devices.begin(), devices.end(),
                    [&](const DeviceInfo& d) { return backend.empty() || d.backend == backend; }));
}

/// Each required backend that can drive a GPU must have one; without such, any backend will do.
void check_gpu(const std::vector<std::string>& required, Discovery& found) {
  std::vector<std::string> backends;
  std::copy_if(
      required.begin(), required.end(), std::back_inserter(backends),
      [](const std::string& name) { return contains(kBackends, name) && name != "openmp"; });
  if (backends.empty()) backends.emplace_back();
  for (const std::string& backend : backends) {
    if (const auto lack = lack_of_gpu(found.devices(), found.unusable(), backend))
      found.problems.push_back({backend, *lack});
  }
}

void check_library(const std::string& name, Discovery& found) {
  for (const BoundTarget& target : found.targets) {
    if (target.choice.name == name) return;
  }
  const auto absence = std::find_if(found.absences.begin(), found.absences.end(),
                                    [&](const Absence& a) { return a.library.name == name; });
  found.problems.push_back(
      {"", fmt::format("{} is required, but has no device: {}", name,
                       absence != found.absences.end() ? absence->why : "none was selected")});
}

/// `demand` says how the user asked for it.
void check_backend(const std::string& backend, const char* demand, Discovery& found) {
  if (count_of(found, backend) > 0) return;
  const auto absence = std::find_if(found.absences.begin(), found.absences.end(),
                                    [&](const Absence& a) { return a.backend == backend; });
  found.problems.push_back(
      {backend,
       fmt::format("{} {}, but has no device: {}{}", backend, demand,
                   absence != found.absences.end() ? absence->why : "none was selected or answered",
                   unusable_clauses(found.unusable(), backend))});
}

void check_required(const std::string& required, const TargetSelection& selection,
                    const std::vector<LibraryChoice>& libraries, Discovery& found) {
  if (required == "gpu") {
    check_gpu(selection.required, found);
  } else if (required == "f64") {
    for (const DeviceInfo& device : found.devices()) {
      if (!device.fp64)
        found.problems.push_back(
            {device.backend, "f64 is required, but " + device.id + " has no fp64"});
    }
    if (found.targets.empty())
      found.problems.push_back({"", "f64 is required, but there is no device"});
  } else if (std::any_of(libraries.begin(), libraries.end(),
                         [&](const LibraryChoice& choice) { return choice.name == required; })) {
    check_library(required, found);
  } else if (!contains(kBackends, required)) {
    throw InputError(fmt::format("--require takes {}, gpu, f64 or a chosen library, not '{}'",
                                 fmt::join(kBackends, ", "), required));
  } else {
    check_backend(required, "is required", found);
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

}  // namespace

void check_requirements(const TargetSelection& selection,
                        const std::vector<LibraryChoice>& libraries, Discovery& found) {
  for (const std::string& required : selection.required)
    check_required(required, selection, libraries, found);
  // A run without any target says so by its exit code.
  for (const std::string& backend : selection.backends) {
    if (!found.targets.empty() && !contains(selection.required, backend))
      check_backend(backend, "was named", found);
  }
  for (const std::string& expected : selection.expected) check_expected(expected, found);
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

std::string unusable_clauses(const std::vector<Unusable>& unusable, const std::string& backend) {
  std::string text;
  for (const Unusable& entry : unusable) {
    if (backend.empty() || entry.backend == backend) text += "; " + entry.text();
  }
  return text;
}

}  // namespace vclcheck
