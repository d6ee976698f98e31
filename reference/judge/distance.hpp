#pragma once

#include "reference/judge/arithmetic.hpp"
#include "reference/wide.hpp"

/// How far one value is from another.
namespace vclcheck {

/// |actual - wanted|, where an overflow stands for the first number past the range and all beyond
/// it. Otherwise a value that is not finite is at zero from its own kind, and infinitely far from
/// the rest.
inline Wide distance(const Wide& actual, const Wide& wanted, const Format& format) {
  const Wide gap = abs(actual - wanted);
  if (gap <= format.highest || (isfinite(actual) && isfinite(wanted))) return gap;
  const Wide far = std::numeric_limits<Wide>::infinity();
  if (isnan(actual) || isnan(wanted)) return isnan(actual) && isnan(wanted) ? Wide(0) : far;
  if (isfinite(actual) || (actual > 0) != (wanted > 0)) return far;
  return std::max<Wide>(format.highest + ulp_at(format.highest, format) - abs(wanted), 0);
}

/// The distance in units in the last place, as the OpenCL specification counts them. `limit` says
/// how close to the denormals a result must be for a device to flush it.
inline Wide ulps_between(const Wide& actual, const Wide& wanted, const Format& format,
                         const Arithmetic& arithmetic, double limit) {
  const Wide gap = distance(actual, wanted, format);
  if (gap == 0 || !isfinite(gap)) return gap;
  if (arithmetic.flushes && actual == 0 &&
      abs(wanted) < format.smallest_normal + limit * format.smallest) {
    return 0;
  }
  if (arithmetic.truncates && abs(actual) == format.highest && wanted / actual > 1) return 0;
  // Below a power of two, the numbers are twice as dense.
  const Wide inward = abs(actual) < abs(wanted) ? Wide(1 - Wide(0x1p-62)) : Wide(1);
  return gap / ulp_at(std::min<Wide>(abs(wanted) * inward, format.highest), format);
}

}  // namespace vclcheck
