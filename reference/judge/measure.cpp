#include "reference/judge/measure.hpp"

#include <algorithm>

#include "reference/judge/distance.hpp"
#include "reference/judge/pattern.hpp"

namespace vclcheck {
namespace {

template <typename... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};
template <typename... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

Format precision_of(const Check& check, const Array& actual) {
  return format_of(check.derived_from.value_or(actual.type));
}

bool replaces_unit(const std::optional<Tolerance>& tolerance) {
  return tolerance && tolerance->measure != "ratio";
}

PerComponent unit_of(const Tolerance& tolerance, const Check& check, const WideMatrix& wanted,
                     const Format& format) {
  Wide size = tolerance.measure == "rel" ? largest_finite(wanted) : Wide(0);
  if (tolerance.measure == "ulp" && format.roundoff > 0) {
    if (!check.derived_from)
      return [&wanted, format](std::size_t i) { return ulp_at(wanted.data()[i], format); };
    // The zeros of a product of factors are not computed, and have no last place of their own.
    size = ulp_at(largest_finite(wanted), format);
  }
  return [size](std::size_t /*index*/) { return size > 0 ? size : Wide(1); };
}

bool bits_differ(const Bits& bits, const Array& actual, std::size_t i) {
  const std::size_t size = size_of(component_of(actual.type));
  if (std::memcmp(&actual.bytes[i * size], &bits.expected->bytes[i * size], size) == 0)
    return false;
  return bits.nan_payloads_count || !isnan(actual[i]) || !isnan((*bits.expected)[i]);
}

bool is_identical(const Wide& a, const Wide& b) {
  const auto is_negative = [](const Wide& value) {
    return std::signbit(static_cast<double>(value));
  };
  return isnan(a) ? isnan(b) : a == b && is_negative(a) == is_negative(b);
}

void count_in_ulps(Comparison& c, const Ulps& rule, const Arithmetic& arithmetic) {
  const double limit = c.limit = rule.limit_in(arithmetic);
  const Format format = c.format;
  const Array& actual = c.actual;
  const WideMatrix& wanted = c.wanted;
  const auto is_prescribed = [&rule](std::size_t i) {
    return !rule.prescribed.empty() && rule.prescribed[i];
  };
  c.unit = [=, &wanted](std::size_t i) -> Wide {
    const Wide size = abs(wanted.data()[i]);
    if (is_prescribed(i)) return 0;
    if (arithmetic.flushes && size < format.smallest_normal && limit > 0) return size / limit;
    return ulp_at(size, format);
  };
  c.own_ratio = [=, &actual, &wanted](std::size_t i) {
    if (is_prescribed(i)) return is_identical(actual[i], wanted.data()[i]) ? 0 : HUGE_VAL;
    return static_cast<double>(
        ulps_between(actual[i], wanted.data()[i], format, arithmetic, limit));
  };
}

/// The comparison that the check's own rule asks for.
Comparison by_rule(const Check& check, const Array& actual, const Arithmetic& arithmetic) {
  Comparison c{actual, check.reference, precision_of(check, actual)};
  const Wide underflow = arithmetic.flushes ? c.format.smallest_normal : c.format.smallest;
  const auto of_bits = [&](const Bits& rule) {
    c.own_ratio = [&](std::size_t i) { return bits_differ(rule, actual, i) ? HUGE_VAL : 0; };
  };
  const auto of_bound = [&](const Bounded& rule) {
    c.limit = rule.limit.in(arithmetic);
    const Wide floor = underflow * std::max<Wide>(rule.underflows / c.limit, 1);
    c.unit = [&rule, floor](std::size_t i) -> Wide { return rule.unit(i) + floor; };
    if (rule.plain_units) c.plain_units = rule.plain_units->data();
  };
  const auto of_residual = [&](const Residual& rule) {
    c.limit = rule.limit;
    c.unit = [unit = Wide(rule.error + underflow * rule.error_per_underflow)](std::size_t) {
      return unit;
    };
  };
  std::visit(Overloaded{[](const Exact&) {}, of_bits, of_bound, of_residual,
                        [&](const Ulps& rule) { count_in_ulps(c, rule, arithmetic); }},
             check.rule);
  c.scale = check.scale;
  return c;
}

void leave_out_what_is_undefined(Comparison& c, const Check& check, const Arithmetic& arithmetic) {
  const bool lacks_infinities =
      arithmetic.lacks_infinities && !std::holds_alternative<Bits>(check.rule);
  if (check.waived.empty() && !lacks_infinities) return;
  c.left_out = [&check, lacks_infinities, highest = c.format.highest](std::size_t i) {
    return (!check.waived.empty() && check.waived[i]) ||
           (lacks_infinities && !(abs(check.reference.data()[i]) <= highest));
  };
}

void raise_limit(Measurement& m, double limit) {
  if (!(limit > m.limit)) return;
  m.admitted *= limit / m.limit;
  m.limit = limit;
}

/// A result of zero has no digits of its own, so they are counted against the size of its terms.
void count_digits_of_zero(Measurement& m, const Check& check, const Format& format) {
  const auto has_size = [](const Wide& value) { return value != 0 && isfinite(value); };
  if (m.admitted > 0 && std::isfinite(m.admitted) && !check.scale &&
      std::none_of(check.reference.data().begin(), check.reference.data().end(), has_size))
    m.admitted = m.limit * static_cast<double>(format.roundoff);
}

Measurement with_map(Measurement m, const Comparison& c) {
  if (!m.passed()) m.map = c.map(m.limit);
  return m;
}

std::string pattern_in(const Comparison& c, const Check& check) {
  std::vector<std::size_t> elements = c.wrong_components();
  for (std::size_t& index : elements) index /= components_in(c.actual.type);
  elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  return pattern_of(elements, c.actual.extent, matrices_in(check.leading));
}

/// Gives the components over the limit their own units. That is costly, so it ends as soon as one
/// is wrong all the same, and that one is named.
Measurement with_own_units(const Measurement& sampled, Comparison& c, const OwnUnit& own_unit) {
  const auto units = std::make_shared<std::map<std::size_t, Wide>>();
  const auto is_right = [&](std::size_t i) {
    const Wide& wanted = c.wanted.data()[i];
    const Wide unit = std::max(c.unit(i), own_unit(i, wanted));
    units->emplace(i, unit);
    return !isfinite(unit) || distance(c.actual[i], wanted, c.format) <= c.limit * unit;
  };
  if (!is_right(sampled.worst)) return sampled;
  const std::vector<std::size_t> suspects = c.wrong_components();
  const auto wrong = std::find_if_not(suspects.begin(), suspects.end(), is_right);
  c.plain_units = nullptr;
  c.unit = [units, unit = c.unit](std::size_t i) {
    return units->count(i) != 0 ? units->at(i) : unit(i);
  };
  Measurement m = c.run();
  if (wrong != suspects.end())
    std::tie(m.worst, m.expected) = std::pair(*wrong, c.wanted.data()[*wrong]);
  return m;
}

Measurement by_residual(const Residual& rule, const Comparison& c, const Arithmetic& arithmetic,
                        bool limit_is_given) {
  Measurement m = c.run();
  const double largest_ratio = m.ratio;
  m.ratio = HUGE_VAL;
  if (std::isfinite(m.rel_error) || all_finite(c.actual)) {
    const Residual::Score score = rule.score(c.wanted, c.actual, arithmetic);
    m.ratio = score.ratio;
    if (!limit_is_given) raise_limit(m, score.limit);
  }
  // A residual has no elements of its own: show the errors that are as far over as it is.
  if (!m.passed()) m.map = c.map((std::isfinite(m.ratio) ? largest_ratio / m.ratio : 1) * m.limit);
  return m;
}

}  // namespace

std::optional<Tolerance> tolerance_for(const Check& check,
                                       const std::optional<Tolerance>& tolerance) {
  const auto* ulps = std::get_if<Ulps>(&check.rule);
  const bool is_exact = std::holds_alternative<Exact>(check.rule) ||
                        std::holds_alternative<Bits>(check.rule) ||
                        (ulps != nullptr && ulps->full_profile == 0);
  return check.is_status || (is_exact && !replaces_unit(tolerance)) ? std::nullopt : tolerance;
}

Measurement measure(const Check& check, const Array& actual, const Arithmetic& arithmetic,
                    const std::optional<Tolerance>& tolerance) {
  Comparison c = by_rule(check, actual, arithmetic);
  // Rounding towards zero takes an overflow to the largest number, and not to infinity.
  const bool saturates = arithmetic.truncates && std::holds_alternative<Bounded>(check.rule);
  c.excused = [&, saturates](std::size_t i) {
    const Wide& wanted = check.reference.data()[i];
    return (saturates && abs(actual[i]) == c.format.highest && isfinite(wanted) &&
            wanted / actual[i] > 1) ||
           (check.also_right && check.also_right(i, actual[i], arithmetic));
  };
  if (tolerance) c.limit = tolerance->limit;
  if (replaces_unit(tolerance)) {
    c.unit = unit_of(*tolerance, check, check.reference, c.format);
    c.own_ratio = nullptr;
    c.plain_units = nullptr;
    c.scale = nullptr;
    Measurement m = c.run();
    // Less than a whole number is no room at all for one.
    if (is_integer(actual.type) && c.limit * c.unit(0) < 1) m.admitted = 0;
    return with_map(m, c);
  }
  leave_out_what_is_undefined(c, check, arithmetic);
  const auto* residual = std::get_if<Residual>(&check.rule);
  Measurement m =
      residual != nullptr ? by_residual(*residual, c, arithmetic, tolerance.has_value()) : c.run();
  const auto* bounded = std::get_if<Bounded>(&check.rule);
  if (bounded != nullptr && bounded->own_limit && !tolerance && !m.passed() &&
      std::isfinite(m.ratio)) {
    raise_limit(m, bounded->own_limit(m.worst).in(arithmetic));
  }
  if (bounded != nullptr && bounded->own_units && !m.passed())
    m = with_own_units(m, c, bounded->own_units(arithmetic));
  count_digits_of_zero(m, check, c.format);
  if (!m.passed() && residual == nullptr && !check.locate) m.pattern = pattern_in(c, check);
  return residual != nullptr ? m : with_map(m, c);
}

Measurement measure_against(const WideMatrix& expect, Reading reading, const Check& check,
                            double limit, const Array& actual, const Arithmetic& arithmetic,
                            const std::optional<Tolerance>& tolerance) {
  const Comparison derived = by_rule(check, actual, arithmetic);
  Comparison c{actual, expect, derived.format};
  const Wide u = c.format.roundoff;
  const Wide underflow = arithmetic.flushes ? c.format.smallest_normal : c.format.smallest;
  const Wide largest = largest_finite(expect);
  const bool only_zeros = largest == 0 && largest_finite(check.reference) == 0;
  if (replaces_unit(tolerance)) {
    c.limit = tolerance->limit;
    c.unit = unit_of(*tolerance, check, expect, c.format);
  } else if (u > 0) {
    c.limit = std::max(limit, reading == Reading::AtItsWord ? 16.0 : 1.0);
    c.unit = [&](std::size_t i) -> Wide {
      const Wide at_its_word = (16 * u * largest + underflow) / c.limit;
      if (reading == Reading::AtItsWord || (!check.waived.empty() && check.waived[i]))
        return at_its_word;
      // Typed decimals are rounded, as the inputs were.
      const Wide size = abs(expect.data()[i]);
      const Wide bound = (derived.unit ? derived.unit(i) : Wide(0)) + u * size + underflow;
      if (only_zeros) return bound;
      const Wide plain =
          size > 0 ? std::min<Wide>(largest / 1000, size / 10) : Wide(largest / 1000);
      return std::min(bound, std::max<Wide>(plain / c.limit, at_its_word));
    };
  }
  return with_map(c.run(), c);
}

}  // namespace vclcheck
