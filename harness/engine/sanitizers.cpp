#include "harness/engine/sanitizers.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <future>
#include <numeric>

#include "harness/targets/oclgrind.hpp"

namespace vclcheck {
namespace {

constexpr Seconds kSanitizerPatience{30};
/// So many terms take Oclgrind about a second.
constexpr double kSanitizerWork = 1U << 14U;

/// Without the guards behind the buffers, which would make a stray access a valid one.
Request without_tails(Request request) {
  request.timed_runs = 0;
  for (Buffer& buffer : request.buffers) {
    if (buffer.placement.count() == 0) continue;
    buffer.placement.fenced = true;
    buffer.bytes.resize(buffer.placement.stored_count() * size_of(buffer.type));
  }
  return request;
}

/// The output, and what kept the request from its end.
Sanitized run_under(const Surroundings& tool, const std::string& worker, std::string device,
                    const Request& request, const Launcher& launcher = local_launcher(),
                    const UsersFiles& files = {}) {
  Sanitized seen{std::filesystem::path(tool.tool.front()).filename()};
  bool has_started = false;
  try {
    if (device.empty()) {
      Worker lister({worker, {"list"}, tool});
      has_started = true;
      for (const DeviceInfo& each : lister.inventory(kSanitizerPatience).devices) {
        if (boost::contains(each.driver, "Oclgrind")) device = each.id;
      }
    }
    Worker watched({worker, {"serve", device}, tool, false, files}, nullptr, launcher);
    has_started = true;
    if (const Inventory served = watched.inventory(kSanitizerPatience); served.devices.empty())
      throw Refusal(Status::Error, served.note, watched.take_output());
    const Response response = watched.exchange(request, kSanitizerPatience);
    if (response.outcome != Outcome::Done)
      seen.obstacle =
          "cannot run the kernel: " + response.message.substr(0, response.message.find('\n'));
    seen.output = watched.last_words(kSanitizerPatience);
  } catch (const WorkerFailure& failure) {
    seen.output = failure.output;
    if (boost::starts_with(seen.output, "cannot start")) has_started = false;
    seen.obstacle =
        has_started ? std::string("did not finish: ") + failure.what() : "is not installed";
  }
  return seen;
}

Sanitized simulated(Request request, const std::string& worker, double work) {
  constexpr std::uint64_t kManyItems = 4096;
  KernelRun& run = request.kernel.value();
  // The optimiser drops a read whose value is not used, and adds some that look like races.
  run.options += " -cl-opt-disable";
  Surroundings tool = under_oclgrind(true);
  const std::vector<std::uint64_t>& global = run.launches.front().global;
  const std::uint64_t items =
      std::accumulate(global.begin(), global.end(), std::uint64_t{1}, std::multiplies());
  // Only the first and the last work-group run then, which would leave a second launch no input.
  if (run.launches.size() == 1 && (items > kManyItems || work > kSanitizerWork))
    tool.tool.emplace_back("--quick");
  Sanitized seen = run_under(tool, worker, "", request);
  seen.tool = "Oclgrind";
  if (boost::contains(seen.output, "OCLGRIND FATAL ERROR")) {
    seen.obstacle = "lacks an instruction or function that the kernel uses";
  } else if (const std::optional<Complaint> complaint = oclgrind_complaint(seen.output)) {
    seen.finding =
        boost::replace_all_copy(complaint->text, " of input.cl:", " of " + run.source_name + ":");
  }
  return seen;
}

/// compute-sanitizer's first report, up to the threads that it names.
std::string first_report_in(const std::string& output) {
  std::vector<std::string> lines;
  boost::split(lines, output, boost::is_any_of("\n"));
  std::vector<std::string> report;
  for (const std::string& line : lines) {
    if (!boost::starts_with(line, "=========")) continue;
    const std::string text = boost::trim_copy_if(line, boost::is_any_of("= "));
    if (!report.empty() &&
        (text.empty() || boost::starts_with(text, "by thread") || report.size() == 3))
      break;
    // A race within a warp is only a warning there, but its threads no longer run in step.
    const bool begins =
        boost::starts_with(text, "Invalid __") || boost::contains(text, ": Race reported");
    if (begins || !report.empty()) report.push_back(text);
  }
  return boost::join(report, "\n");
}

Sanitized instrumented(const Request& request, const BoundTarget& target) {
  const auto under = [&](const char* check) {
    Sanitized seen;
    // NVIDIA's installer leaves it off the PATH.
    for (const char* program : {"compute-sanitizer", "/usr/local/cuda/bin/compute-sanitizer"}) {
      seen = run_under({{program, "--tool", check, "--show-backtrace", "no", "--print-limit", "4"}},
                       target.worker.name, target.device.id, request, *target.launcher,
                       target.choice.files);
      if (seen.obstacle != "is not installed") break;
    }
    seen.finding = first_report_in(seen.output);
    const std::size_t error = seen.output.find("========= Error: ");
    if (seen.finding.empty() && error != std::string::npos) {
      const std::string rest = seen.output.substr(seen.output.find(' ', error) + 1);
      seen.obstacle = "says " + rest.substr(0, rest.find('\n'));
    }
    return seen;
  };
  std::future<Sanitized> races = std::async(std::launch::async, under, "racecheck");
  const Sanitized memory = under("memcheck");
  const Sanitized other = races.get();
  return !memory.finding.empty() || (other.finding.empty() && !memory.obstacle.empty()) ? memory
                                                                                        : other;
}

/// The more sizes differ and are odd, the more edges there are.
std::size_t raggedness_of(const Case& c) {
  std::set<std::size_t> sizes;
  for (const std::string& name : size_names(c)) sizes.insert(c.parameters.count(name));
  sizes.erase(1);
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0},
                         [](std::size_t sum, std::size_t size) { return sum + 1 + size % 2; });
}

/// The most ragged case, and for a kernel's first type also the longest in each size.
void pick_among(std::vector<const NamedCase*> cases, bool is_first_type,
                std::set<std::string>& ids) {
  constexpr double kMostWork = 1U << 27U;
  std::stable_sort(cases.begin(), cases.end(),
                   [](auto* a, auto* b) { return work_of(a->content) < work_of(b->content); });
  const double budget =
      std::min(std::max(kSanitizerWork, 3 * work_of(cases.front()->content)), kMostWork);
  while (!cases.empty() && work_of(cases.back()->content) > budget) cases.pop_back();
  if (cases.empty()) return;
  const auto pick_by = [&](auto merit) {
    const auto less = [&](auto* a, auto* b) { return merit(a->content) < merit(b->content); };
    ids.insert((*std::max_element(cases.begin(), cases.end(), less))->id);
  };
  pick_by([](const Case& c) { return std::pair(raggedness_of(c), work_of(c)); });
  if (!is_first_type) return;
  pick_by(raggedness_of);
  for (const std::string& name : size_names(cases.front()->content)) {
    pick_by([&](const Case& c) {
      constexpr std::size_t kSeveralTiles = 600;
      const std::size_t size = c.parameters.has(name) ? c.parameters.count(name) : 0;
      return std::pair(std::min(size, kSeveralTiles), raggedness_of(c));
    });
  }
}

}  // namespace

Sanitized sanitized(const Trial& trial, const BoundTarget& target, double work) {
  Request request = without_tails(*trial.request);
  return target.device.backend == "cuda" ? instrumented(request, target)
                                         : simulated(std::move(request), target.worker.name, work);
}

std::set<std::string> cases_to_sanitize(const std::vector<NamedCase>& cases,
                                        const BoundTarget& target) {
  std::map<std::pair<const own::Entry*, ScalarType>, std::vector<const NamedCase*>> by_kernel;
  if (target.binding->own_operations().empty()) return {};
  for (const NamedCase& named : cases) {
    const Case& c = named.content;
    const Route route = target.binding->route(c);
    if (route.layout && route.is_kernel && work_of(c) > 0 && !c.parameters.has(kPastBytes))
      by_kernel[{route.entry, c.type}].push_back(&named);
  }
  std::set<std::string> ids;
  const own::Entry* last = nullptr;
  for (const auto& [kernel, its_cases] : by_kernel)
    pick_among(its_cases, std::exchange(last, kernel.first) != kernel.first, ids);
  return ids;
}

}  // namespace vclcheck
