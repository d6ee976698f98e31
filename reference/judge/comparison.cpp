#include "reference/judge/comparison.hpp"

#include <algorithm>

#include "reference/fast/parallel.hpp"
#include "reference/judge/distance.hpp"

namespace vclcheck {
namespace {

/// The worst of some components.
struct Extremes {
  double ratio = 0;
  std::size_t worst = 0;
  Wide error = 0;
  double differing = 0;
  Wide size = 0;
  Wide unit = 0;  ///< Over the scale, if there is one.
  bool checked = false;

  void add(const Extremes& more) {
    if (more.ratio > ratio || (more.ratio == ratio && more.error > error)) {
      ratio = more.ratio;
      worst = more.worst;
    }
    error = std::max(error, more.error);
    differing += more.differing;
    size = std::max(size, more.size);
    unit = std::max(unit, more.unit);
    checked = checked || more.checked;
  }
};

Extremes of_component(const Comparison& c, std::size_t i) {
  if (c.left_out && c.left_out(i)) return {0, i};
  const Wide& wanted = c.wanted.data()[i];
  const Wide actual = c.actual[i];
  const bool finite = isfinite(wanted);
  Wide gap = distance(actual, wanted, c.format);
  Wide unit = c.unit && finite ? c.unit(i) : Wide(0);
  double ratio = 0;
  if (c.own_ratio) {
    ratio = c.own_ratio(i);
  } else if (gap != 0) {
    ratio = unit > 0 ? static_cast<double>(gap / unit) : HUGE_VAL;
  }
  if (!(ratio <= c.limit)) {
    if (std::isnan(ratio) || !isfinite(actual)) ratio = HUGE_VAL;
    if (c.excused && c.excused(i)) gap = ratio = 0;
    if (ratio != 0 && !isfinite(actual)) gap = HUGE_VAL;
  }
  if (c.scale && unit > 0) unit = c.scale(i) > 0 ? Wide(unit / c.scale(i)) : Wide(0);
  return {ratio, i, gap, ratio > 0 ? 1.0 : 0.0, finite ? Wide(abs(wanted)) : Wide(0), unit, true};
}

/// Most components are neither wrong nor the worst so far. Only their sizes count, which is
/// quicker.
Extremes of_range(const Comparison& c, std::size_t begin, std::size_t end) {
  const bool is_plain = c.unit && !c.left_out && !c.own_ratio && !c.scale;
  Extremes part;
  double harmless = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const Wide& wanted = c.wanted.data()[i];
    if (is_plain && harmless > 0 && isfinite(wanted)) {
      const Wide unit = c.unit(i);
      if (const Wide gap = abs(c.actual[i] - wanted); gap < harmless * unit) {
        if (gap > part.error) part.error = gap;
        if (abs(wanted) > part.size) part.size = abs(wanted);
        if (unit > part.unit) part.unit = unit;
        continue;
      }
    }
    part.add(of_component(c, i));
    harmless = std::min(part.ratio, c.limit) * 0.999;
  }
  return part;
}

/// Likewise in double. A component that it skips has a smaller error, size and unit than another.
Extremes of_range_of_floats(const Comparison& c, std::size_t begin, std::size_t end) {
  Extremes part;
  double harmless = 0;
  double most_gap = 0;
  double most_size = 0;
  double most_unit = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const auto wanted = static_cast<double>(c.wanted.data()[i]);
    const double gap = std::abs(c.actual.get<float>(i) - wanted);
    const double unit = c.plain_units[i];
    if (gap < harmless * unit && gap <= most_gap && std::abs(wanted) <= most_size &&
        unit <= most_unit)
      continue;
    part.add(of_component(c, i));
    harmless = std::min(part.ratio, c.limit) * 0.999;
    most_gap = static_cast<double>(part.error);
    most_size = static_cast<double>(part.size);
    if (std::isfinite(wanted)) most_unit = std::max(most_unit, unit);
  }
  return part;
}

Extremes extremes_of(const Comparison& c) {
  constexpr std::size_t kGrain = std::size_t{1} << 17U;
  std::vector<Extremes> parts(c.actual.components() / kGrain + 1);
  fast::parallel_ranges(c.actual.components(), kGrain, [&](std::size_t begin, std::size_t end) {
    const bool is_plain =
        c.plain_units != nullptr && c.actual.type == ScalarType::F32 && !c.left_out && !c.scale;
    parts[begin / kGrain] = is_plain ? of_range_of_floats(c, begin, end) : of_range(c, begin, end);
  });
  Extremes all;
  for (const Extremes& part : parts) all.add(part);
  return all;
}

}  // namespace

Measurement Comparison::run() const {
  if (actual.components() != wanted.data().size()) throw MalformedOutput("it has the wrong size");
  const Extremes found = extremes_of(*this);
  Measurement result;
  result.limit = limit;
  result.ratio = unit ? found.ratio : found.differing;
  result.worst = found.worst;
  const Wide size = found.size > 0 ? found.size : Wide(1);
  result.rel_error = static_cast<double>(found.error / size);
  // An infinity would say that the result is not finite.
  if (isfinite(found.error))
    result.rel_error = std::min(result.rel_error, std::numeric_limits<double>::max());
  result.admitted = static_cast<double>(limit * found.unit / (scale ? Wide(1) : size));
  if (actual.components() == 0) return result;
  result.expected = wanted.data()[result.worst];
  if (!found.checked) result.admitted = HUGE_VAL;
  return result;
}

std::vector<std::size_t> Comparison::wrong_components() const {
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < actual.components(); ++i) {
    if (!(of_component(*this, i).ratio <= limit)) wrong.push_back(i);
  }
  return wrong;
}

ErrorMap Comparison::map(double threshold) const {
  constexpr std::size_t kTiles = 48;
  const Extent& extent = actual.extent;
  const std::size_t rows = extent.is_matrix ? extent.rows : 1;
  const std::size_t cols = extent.is_matrix ? extent.cols : extent.rows;
  const std::size_t down = std::min(rows, kTiles);
  const std::size_t across = std::min(cols, kTiles);
  ErrorMap result{Extent::matrix(rows, cols), std::vector(down, std::string(across, '0'))};
  for (std::size_t i = 0; i < actual.components(); ++i) {
    const double ratio = of_component(*this, i).ratio;
    if (ratio <= threshold) continue;
    const double decades = std::isfinite(ratio) ? std::min(7.0, std::log10(ratio / threshold)) : 8;
    const std::size_t element = i / components_in(actual.type);
    char& tile = result.tiles[element / cols * down / rows][element % cols * across / cols];
    tile = std::max(tile, static_cast<char>('1' + static_cast<int>(decades)));
  }
  return result;
}

}  // namespace vclcheck
