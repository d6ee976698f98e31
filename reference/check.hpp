#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "reference/array.hpp"

namespace vclcheck {

using Outputs = std::map<std::string, Array>;

/// One quantity that is held against the reference. It passes if `ratio <= limit` is true.
struct Check {
  std::string name = "result";
  WideMatrix reference;
  double limit = 0;

  /// The error that counts as ratio 1, by component. Without it the values must be equal, and the
  /// ratio is the number that are not.
  std::function<Wide(std::size_t)> unit;
  /// Gives the ratio in place of `unit`, which then serves only `expect`. It is called with the
  /// reference, finite values, and the error that one underflow can cause on the device.
  std::function<double(const WideMatrix&, const Array&, const Wide&)> residual_ratio;
  /// For values that are only moved: they must have these bits.
  std::optional<Array> bits;
  bool nan_payloads_count = false;

  /// Derives the quantity from the outputs, unless it is the output called `name`. It may throw
  /// MalformedOutput.
  std::function<Array(const Outputs&)> derive;
  /// Names an element for people, where row and column do not.
  std::function<std::string(std::size_t)> locate;
  /// Why the bound admits a result with no correct digit; decided from the input alone.
  std::string inconclusive;
};

struct MalformedOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Values that are moved and not computed. Any NaN may stand for a NaN.
Check same_bits(Array expected);

Check same_values(WideMatrix reference);

/// Every component within `limit` times `unit`.
Check within(WideMatrix reference, double limit, const Wide& unit);

/// Half an ulp, and the reference's own rounding.
inline constexpr double kCorrectlyRounded = 0.501;

Check within_ulps(WideMatrix reference, ScalarType type, double ulps);

/// Every component within `limit` roundoffs of itself.
Check within_roundoffs(WideMatrix reference, ScalarType type, double limit);

/// Sums of products, and the sums of their absolute values.
struct Sums {
  WideMatrix value;
  WideMatrix magnitude;

  static Sums zero(std::size_t rows, std::size_t cols) {
    return {zeros(rows, cols), zeros(rows, cols)};
  }
  void add(std::size_t index, const Wide& term) {
    value.data()[index] += term;
    magnitude.data()[index] += abs(term);
  }
};

/// In any order, with or without FMA, a sum of k rounded products is off by at most
/// k u sum|terms| (Higham, Accuracy and Stability, section 3.1); two more roundings allow for
/// scaling. If `whole_terms` and every partial sum is representable, nothing rounds at all.
Check summed(Sums sums, ScalarType type, std::size_t terms, bool whole_terms);

}  // namespace vclcheck
