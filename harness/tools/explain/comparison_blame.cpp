// Who is to blame for a failure on CUDA or the host, as far as that can be told without a recorder.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>

#include "harness/targets/discovery.hpp"
#include "harness/tools/explain/explanation.hpp"

namespace vclcheck {
namespace {

/// Which other targets get the case right, and which wrong.
struct Peers {
  bool library_is_right_elsewhere = false;
  bool library_is_wrong_elsewhere = false;  ///< On another backend, in the same way.
  bool another_is_right_here = false;
  bool another_is_wrong_here = false;
};

Peers ask_peers(const Inquiry& inquiry, Explanation& found) {
  const BoundTarget& suspect = inquiry.target;
  std::vector<LibraryChoice> libraries = choose_libraries({"all"});
  if (!suspect.choice.setting.empty()) libraries.push_back(suspect.choice);
  const TargetSelection selection = selection_on(*suspect.launcher, inquiry.timeout);
  Peers peers;
  for (const BoundTarget& peer : discover_targets(libraries, selection).targets) {
    const bool is_same_library = peer.library.name == suspect.library.name &&
                                 peer.library.version == suspect.library.version;
    const bool is_here = peer.device.id == suspect.device.id;
    if (is_same_library == is_here || (!is_here && !device_matches(inquiry.witnesses, peer.device)))
      continue;
    const Attempt attempt = attempt_on(inquiry, peer);
    if (is_unchecked(attempt.status)) continue;
    const bool is_right = attempt.status == Status::Pass;
    found.note(fmt::format("It {} with {} on {}{}.", is_right ? "passes" : "fails",
                           peer.library.version.empty()
                               ? peer.library.name
                               : peer.library.name + " (" + peer.library.version + ")",
                           peer.device.id, is_right ? "" : ": " + attempt.reason));
    if (is_here) {
      (is_right ? peers.another_is_right_here : peers.another_is_wrong_here) = true;
    } else if (is_right) {
      peers.library_is_right_elsewhere = true;
    } else if (peer.device.backend != suspect.device.backend &&
               attempt.symptom == inquiry.symptom()) {
      peers.library_is_wrong_elsewhere = true;
    }
  }
  return peers;
}

enum class Sanitized { Unchecked, Clean, Faulty };

/// The sanitizer changes the timing of threads. A race that causes the failure then changes it too.
bool depends_on_timing(const Attempt& alone, const Attempt& sanitized) {
  if (alone.status == Status::Flaky || sanitized.status == Status::Pass) return true;
  return alone.verdict && sanitized.verdict &&
         alone.verdict->actual.bytes != sanitized.verdict->actual.bytes;
}

Sanitized ask_sanitizer(const Inquiry& inquiry, Explanation& found) {
  for (const char* tool : {"memcheck", "racecheck"}) {
    const Attempt attempt =
        attempt_on(inquiry, inquiry.target,
                   {{"compute-sanitizer", "--tool", tool, "--report-api-errors", "no"}});
    std::vector<std::string> lines;
    boost::split(lines, attempt.output, boost::is_any_of("\n"));
    const auto fault = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
      return boost::starts_with(line, "========= Invalid ") ||
             boost::starts_with(line, "========= Error: Race");
    });
    if (fault != lines.end()) {
      found.note(fmt::format("compute-sanitizer's {} finds a fault:\n{}", tool,
                             fmt::join(fault, std::min(fault + 3, lines.end()), "\n")));
      if (!boost::contains(*fault, "Race") ||
          depends_on_timing(inquiry.failure.examination.attempt, attempt)) {
        return Sanitized::Faulty;
      }
      found.note("The failure stays the same under its timing, so that race may not be the cause.");
      return Sanitized::Unchecked;
    }
    if (boost::starts_with(attempt.reason, "while starting") ||
        boost::contains(attempt.output, "========= Error:") || attempt.status == Status::Timeout) {
      found.note(fmt::format("compute-sanitizer could not check it: {}",
                             boost::trim_copy(attempt.reason + "\n" + attempt.output)));
      return Sanitized::Unchecked;
    }
  }
  found.note("compute-sanitizer finds no invalid access, and no race in shared memory.");
  return Sanitized::Clean;
}

}  // namespace

Explanation explain_by_comparison(const Inquiry& inquiry) {
  Explanation found;
  found.host = inquiry.target.host;
  const bool is_cuda = inquiry.target.device.backend == "cuda";
  found.note(inquiry.target.device.backend == "opencl"
                 ? "On that machine, explain locates no launch: its recorder runs only on Linux, "
                   "and under no emulator."
                 : fmt::format("On {}, explain locates no launch: it records only OpenCL.",
                               is_cuda ? "CUDA" : "the host"));
  const Peers peers = ask_peers(inquiry, found);
  const Sanitized sanitized = is_cuda ? ask_sanitizer(inquiry, found) : Sanitized::Unchecked;
  if (sanitized == Sanitized::Faulty) {
    found.conclude(Blame::Library, "One of its kernels has that fault.");
  } else if (peers.library_is_wrong_elsewhere) {
    found.conclude(Blame::Library, "It is wrong on independent backends.");
  } else if (peers.another_is_right_here &&
             (!is_cuda || !peers.library_is_right_elsewhere || inquiry.finding != nullptr)) {
    found.conclude(Blame::Library, "Another library gets it right on the same device.");
  } else if (sanitized == Sanitized::Clean && inquiry.finding == nullptr &&
             peers.another_is_wrong_here && !peers.another_is_right_here &&
             peers.library_is_right_elsewhere) {
    found.conclude(Blame::Driver,
                   "Independent libraries fail on this device, and this one is right on another.");
  } else {
    found.conclude(Blame::Unknown,
                   is_cuda ? "The same case with another CUDA driver or card would settle it."
                           : "Another library that has this operation would settle it.");
  }
  return found;
}

}  // namespace vclcheck
