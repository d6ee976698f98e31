#pragma once

#include <optional>
#include <string>

#include "harness/findings/symptom.hpp"
#include "harness/results/soak_totals.hpp"
#include "harness/results/times.hpp"
#include "protocol/parameters.hpp"
#include "reference/judge/measure.hpp"

namespace vclcheck {

/// The figures that tables show and comparisons read. Each is missing if it was not measured.
struct Accuracy {
  std::optional<double> rel_error;
  std::optional<double> ratio;
  std::optional<double> limit;
  std::optional<double> digits;  ///< What the check guarantees; infinite if it is exact.
};

/// What a user needs to follow up a case that went wrong. It is empty for any other.
struct Diagnosis {
  Flaw flaw = Flaw::None;
  std::string check;
  std::string signal;
  std::string finding;  ///< The reason of a recorded defect that describes it.
  std::string output;   ///< What the driver printed.
  std::string command;
  std::string reproducer;
  ErrorMap map;
};

/// One case on one target.
struct Result {
  std::string case_id;
  std::size_t target = 0;  ///< Into the report's targets.
  std::string op;
  std::string type;
  std::size_t size = 0;  ///< The largest of the case's sizes.
  std::uint64_t seed = 0;
  std::string input_hash;
  Status status = Status::Skip;
  std::string reason;
  bool not_offered = false;  ///< A skip, because the library has nothing of the kind.
  std::string sanitizer;     ///< The tool under which it also ran.
  std::string unchecked;     ///< What was to be checked beside the result, and why it was not.
  Parameters traits;         ///< Those of a Subject; only where the case ran.
  double seconds = 0;
  std::optional<double> median_seconds;  ///< Of the operation alone, as `bench` times it.
  std::size_t runs = 0;                  ///< Zero where it is not known.
  std::size_t wrong_runs = 0;
  Accuracy accuracy;
  Diagnosis diagnosis;
  std::optional<Times> times;
  std::optional<SoakTotals> soak;
};

inline Symptom symptom_of(const Result& result) {
  const Diagnosis& found = result.diagnosis;
  return {result.status, found.flaw,
          found.check,   result.accuracy.rel_error,
          found.signal,  result.status == Status::Crash ? found.output : result.reason};
}

}  // namespace vclcheck
