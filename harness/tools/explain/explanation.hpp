#pragma once

#include "harness/tools/explain/discrepancy.hpp"
#include "harness/tools/shrink/same_defect.hpp"

namespace vclcheck {

/// One failure, and what is at hand to explain it.
struct Inquiry {
  const Failure& failure;
  const BoundTarget& target;
  Seconds timeout;
  std::vector<std::string> witnesses;  ///< Globs for devices; without any, all that there are.
  const KnownIssue* finding;           ///< A recorded defect of the library that the case meets.

  [[nodiscard]] const Trial& trial() const { return failure.examination.trial; }
  [[nodiscard]] Status symptom() const { return failure.examination.attempt.symptom; }
};

/// The steps that a program needs to show a fault, and how it shows after the last of them.
struct Excerpt {
  std::vector<Step> steps;
  Discrepancy fault;
  std::vector<std::string> declarations{};  ///< Of the last step's arguments.
};

enum class Blame { Unknown, Library, Driver };

constexpr std::string_view name_of(Blame blame) {
  if (blame == Blame::Unknown) return "unknown";
  return blame == Blame::Library ? "library" : "driver";
}

struct Explanation {
  std::string host;  ///< Of the suspect. The evidence leaves it out.
  Blame blame = Blame::Unknown;
  std::vector<std::string> evidence;
  std::string kernel;  ///< Empty if none was located.
  std::optional<Excerpt> excerpt;
  std::size_t twins_before = 0;  ///< Identical devices that the driver lists before the suspect.

  /// Adds to the evidence, and shows it at once.
  void note(const std::string& text);
  void conclude(Blame whose, const std::string& text) {
    blame = whose;
    note(text);
  }
};

/// Locates the faulty step with the recorder, witnesses and Oclgrind.
Explanation explain_on_opencl(const Inquiry& inquiry);
/// For CUDA and the host, where there are only other libraries and devices, and compute-sanitizer.
Explanation explain_by_comparison(const Inquiry& inquiry);

/// Runs the case once on a target, in a fresh worker.
Attempt attempt_on(const Inquiry& inquiry, const BoundTarget& target,
                   const Surroundings& surroundings = {});

}  // namespace vclcheck
