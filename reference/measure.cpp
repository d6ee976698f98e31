#include "reference/measure.hpp"

#include <algorithm>

#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

const double kInfinite = std::numeric_limits<double>::infinity();

using Unit = std::function<Wide(std::size_t)>;

/// |actual - wanted|; where either is not finite, zero if they are of one kind and else infinite.
Wide distance(const Wide& actual, const Wide& wanted, const Format& format) {
  const Wide gap = abs(actual - wanted);
  if (gap <= format.highest) return gap;
  if (isfinite(actual) && isfinite(wanted)) return gap;
  if (isnan(actual) || isnan(wanted)) return isnan(actual) && isnan(wanted) ? 0 : kInfinite;
  const bool overflowed =
      isinf(actual) && abs(wanted) > format.highest && (actual > 0) == (wanted > 0);
  return overflowed ? 0 : kInfinite;
}

/// One comparison of an array with wanted values.
struct Comparison {
  const Array& actual;
  const WideMatrix& wanted;
  Unit unit;  ///< Without it, differing components are counted.
  double limit = 0;
  std::function<bool(std::size_t)> bits_differ;
  Format format = format_of(actual.type);

  [[nodiscard]] Wide error(std::size_t i) const {
    return distance(actual[i], wanted.data()[i], format);
  }

  [[nodiscard]] double score(std::size_t i, const Wide& gap) const {
    if (!unit) return (bits_differ ? bits_differ(i) : gap != 0) ? kInfinite : 0;
    if (gap == 0) return 0;
    return isfinite(gap) && isfinite(wanted.data()[i]) ? static_cast<double>(gap / unit(i))
                                                       : kInfinite;
  }

  /// The worst of some components.
  struct Extremes {
    double ratio = 0;
    std::size_t worst = 0;
    Wide error = 0;
    double differing = 0;

    void add(const Extremes& more) {
      if (more.ratio > ratio || (more.ratio == ratio && more.error > error)) {
        ratio = more.ratio;
        worst = more.worst;
      }
      error = std::max(error, more.error);
      differing += more.differing;
    }
  };

  [[nodiscard]] Extremes extremes() const {
    constexpr std::size_t kGrain = std::size_t{1} << 17U;
    std::vector<Extremes> parts(actual.components() / kGrain + 1);
    fast::parallel_ranges(actual.components(), kGrain, [&](std::size_t begin, std::size_t end) {
      Extremes part;
      for (std::size_t i = begin; i < end; ++i) {
        const Wide gap = error(i);
        const double ratio = score(i, gap);
        part.add({ratio >= 0 ? ratio : kInfinite, i, gap, ratio > 0 ? 1.0 : 0.0});
      }
      parts[begin / kGrain] = part;
    });
    Extremes all;
    for (const Extremes& part : parts) all.add(part);
    return all;
  }

  [[nodiscard]] Measurement run() const {
    if (actual.components() != wanted.data().size()) throw MalformedOutput("it has the wrong size");
    const Extremes found = extremes();
    Measurement result;
    result.limit = limit;
    result.ratio = unit ? found.ratio : found.differing;
    result.worst = found.worst;
    const Wide size = largest_finite(wanted);
    result.rel_error = static_cast<double>(size > 0 ? Wide(found.error / size) : found.error);
    if (actual.components() > 0) result.expected = wanted.data()[result.worst];
    return result;
  }

  /// Marks the components whose score is above `threshold`. A long vector is folded into rows.
  [[nodiscard]] ErrorMap map(double threshold) const {
    constexpr std::size_t kTiles = 48;
    const Extent& extent = actual.extent;
    const std::size_t rows = extent.is_matrix ? extent.rows : 1;
    const std::size_t cols = extent.is_matrix ? extent.cols : extent.rows;
    const std::size_t down = std::min(rows, kTiles);
    const std::size_t across = std::min(cols, kTiles);
    ErrorMap result{Extent::matrix(rows, cols), std::vector(down, std::string(across, '0'))};
    for (std::size_t i = 0; i < actual.components(); ++i) {
      const double ratio = score(i, error(i));
      if (ratio <= threshold) continue;
      const double decades =
          std::isfinite(ratio) ? std::min(7.0, std::log10(ratio / threshold)) : 8;
      const std::size_t element = i / components_in(actual.type);
      char& tile = result.tiles[element / cols * down / rows][element % cols * across / cols];
      tile = std::max(tile, static_cast<char>('1' + static_cast<int>(decades)));
    }
    return result;
  }

  [[nodiscard]] Measurement run_with_map() const {
    Measurement result = run();
    if (!result.passed()) result.map = map(limit);
    return result;
  }
};

Unit unit_of(const Tolerance& tolerance, const WideMatrix& wanted, ScalarType type) {
  if (tolerance.measure == "ulp" && !is_integer(type)) {
    return [&wanted, format = format_of(type)](std::size_t i) {
      return ulp_at(wanted.data()[i], format);
    };
  }
  const Wide size = tolerance.measure == "rel" ? largest_finite(wanted) : Wide(0);
  return [size](std::size_t /*index*/) { return size > 0 ? size : Wide(1); };
}

bool component_bits_differ(const Check& check, const Array& actual, std::size_t i) {
  const std::size_t size = size_of(component_of(actual.type));
  if (std::memcmp(&actual.bytes[i * size], &check.bits->bytes[i * size], size) == 0) return false;
  return check.nan_payloads_count || !isnan(actual[i]) || !isnan((*check.bits)[i]);
}

bool replaces_unit(const std::optional<Tolerance>& tolerance) {
  return tolerance && tolerance->measure != "ratio";
}

}  // namespace

Measurement measure(const Check& check, const Array& actual, const Wide& underflow,
                    const std::optional<Tolerance>& tolerance) {
  Comparison comparison{
      actual, check.reference, {}, tolerance ? tolerance->limit : check.limit, {}};
  if (replaces_unit(tolerance)) {
    comparison.unit = unit_of(*tolerance, check.reference, actual.type);
    return comparison.run_with_map();
  }
  if (check.unit) {
    // A flushed result is off by up to one whole underflow, however tight the limit.
    const Wide floor =
        check.limit > 0 && check.limit < 1 ? Wide(underflow / check.limit) : underflow;
    comparison.unit = [&check, floor](std::size_t i) -> Wide { return check.unit(i) + floor; };
  }
  if (check.bits) {
    comparison.bits_differ = [&](std::size_t i) { return component_bits_differ(check, actual, i); };
  }
  if (!check.residual_ratio) return comparison.run_with_map();

  Measurement result = comparison.run();
  const double largest_score = result.ratio;
  if (all_finite(actual)) result.ratio = check.residual_ratio(check.reference, actual, underflow);
  // A residual has no elements of its own: show the errors that are as far over as it is.
  if (!result.passed()) {
    const double over = std::isfinite(result.ratio) ? largest_score / result.ratio : 1;
    result.map = comparison.map(over * result.limit);
  }
  return result;
}

Measurement measure_against(const WideMatrix& expect, const Check& check, const Array& actual,
                            const Wide& underflow, const std::optional<Tolerance>& tolerance) {
  Comparison comparison{
      actual, expect, {}, tolerance ? tolerance->limit : std::max(check.limit, 1.0), {}};
  const Wide u = comparison.format.roundoff;
  if (replaces_unit(tolerance)) {
    comparison.unit = unit_of(*tolerance, expect, actual.type);
  } else if (!check.inconclusive.empty() && u > 0) {
    // The derived bound would admit anything, so the values are taken at their word.
    comparison.limit = std::max(comparison.limit, 16.0);
    comparison.unit = [unit = Wide(u * largest_finite(expect) + underflow)](std::size_t) {
      return unit;
    };
  } else if (u > 0) {
    // Typed decimals are rounded, as the inputs were.
    comparison.unit = [&](std::size_t i) -> Wide {
      return (check.unit ? check.unit(i) : Wide(0)) + u * abs(expect.data()[i]) + underflow;
    };
  } else if (!tolerance) {
    comparison.limit = 0;
  }
  return comparison.run_with_map();
}

}  // namespace vclcheck
