#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "reference/array.hpp"
#include "reference/judge/arithmetic.hpp"

namespace vclcheck {

using Outputs = std::map<std::string, Array>;
using PerComponent = std::function<Wide(std::size_t)>;

/// The largest ratio that passes, for either way of rounding.
struct Limit {
  double nearest = 0;
  double truncating = 0;

  /// A truncation is off by twice as much as a rounding.
  static Limit of(double roundoffs) { return {roundoffs, 2 * roundoffs}; }
  [[nodiscard]] double in(const Arithmetic& arithmetic) const {
    return arithmetic.truncates ? truncating : nearest;
  }
};

/// Values that are only moved. The ratio is the number of components with other bits. Such a check
/// has no `reference`, which would take four times the memory; see `reference_of`.
struct Bits {
  std::shared_ptr<const Array> expected;
  bool nan_payloads_count = false;
};

/// The ratio is the number of components with another value.
struct Exact {};

/// Results of one operation each. The ratio is in units in the last place.
struct Ulps {
  double full_profile = 0;
  double embedded_profile = 0;
  /// Components with one right result, the sign of a zero included. Empty if there are none.
  std::vector<bool> prescribed{};

  [[nodiscard]] double limit_in(const Arithmetic& arithmetic) const;
};

/// From a component's index and its right value.
using OwnUnit = std::function<Wide(std::size_t, const Wide&)>;

/// The ratio is a component's error over its `unit`.
struct Bounded {
  Limit limit;
  PerComponent unit;
  Wide underflows = 0;  ///< How many underflows one component may suffer, if more than the limit.
  /// Where `limit` comes from a sample of the components: what any one of them deserves.
  std::function<Limit(std::size_t)> own_limit{};
  /// Likewise where `unit` does. Its result is for one thread, and quickest with ascending indices.
  std::function<OwnUnit(const Arithmetic&)> own_units{};
  /// All values of `unit`, if they and the reference are doubles. Floats are then judged sooner.
  std::shared_ptr<const std::vector<double>> plain_units{};
};

/// The ratio says how well the result solves its equations.
struct Residual {
  struct Score {
    double ratio = 0;
    double limit = 0;
  };

  double limit = 0;
  Wide error = 0;                ///< The error in the result that a ratio of 1 can stand for.
  Wide error_per_underflow = 1;  ///< What is added to it, times the size of one underflow.
  /// Is called with the reference and finite values. Its limit is `limit` or more.
  std::function<Score(const WideMatrix&, const Array&, const Arithmetic&)> score;
};

using Rule = std::variant<Exact, Bits, Ulps, Bounded, Residual>;

/// One quantity that is held against the reference. It passes if `ratio <= limit` is true.
struct Check {
  WideMatrix reference;
  Rule rule;
  std::string name = "result";

  /// Derives the quantity from the outputs, unless it is the output called `name`. It may throw
  /// MalformedOutput.
  std::function<Array(const Outputs&)> derive{};
  /// The type that the device computed in, if the quantity is derived in a wider one.
  std::optional<ScalarType> derived_from{};
  /// Whether a component is right although it differs from the reference.
  std::function<bool(std::size_t, const Wide&, const Arithmetic&)> also_right{};
  /// What a component's digits are counted against, if not the largest of the reference.
  PerComponent scale{};
  /// It reports on the computation and is no part of its result, so no tolerance applies.
  bool is_status = false;

  /// Names an element for people, where row and column do not.
  std::function<std::string(std::size_t)> locate{};
  Leading leading{};         ///< If it is a stack.
  std::string on_failure{};  ///< What a reader must know to understand one.

  // Where the rule does not hold, which is decided from the input alone.
  std::string inconclusive{};  ///< Why it holds nowhere.
  std::vector<bool> waived{};  ///< By component; empty if it holds everywhere.
  std::string why_waived{};
  std::string doubt{};  ///< Why a pass says too little, although the rule holds.

  /// Leaves these components unchecked. If they are all, the check is inconclusive.
  void waive(std::vector<bool> components, const std::string& why);
};

struct MalformedOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Values that are moved and not computed. Any NaN may stand for a NaN.
Check same_bits(Array expected);
Check same_bits(std::shared_ptr<const Array> expected);

/// For a check with any rule.
WideMatrix reference_of(const Check& check);

Check same_values(WideMatrix reference);

/// Every component within `limit` times `unit`.
Check within(WideMatrix reference, double limit, const Wide& unit);

/// For methods that multiply squares: why no bound holds for these values; empty if one does.
std::string doubt_about_range(const Array& values);

/// Half an ulp, and the reference's own rounding.
inline constexpr double kCorrectlyRounded = 0.501;

/// Every component within `limit` roundoffs of itself.
Check within_roundoffs(WideMatrix reference, ScalarType type, Limit limit);

}  // namespace vclcheck
