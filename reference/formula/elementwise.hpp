#pragma once

#include <boost/container/static_vector.hpp>

#include "reference/formula/functions.hpp"
#include "reference/formula/syntax.hpp"

namespace vclcheck::formula {

/// Applies the functions to whole arrays, and decides what holds where a value may not be finite.
template <typename Real>
class Elementwise {
 public:
  using Array = Values<Real>;
  using Number = Known<Real>;

  explicit Elementwise(const Rounding<Real>& rounding) : r_(rounding) {}

  [[nodiscard]] Array of_one(Function function, const Array& a) const {
    switch (function) {
      case Function::Negate:
        return negated(a);
      case Function::Abs:
        return magnitudes(a);
      case Function::Sqrt:
        return at_least(a.floor > 0 ? Real(sqrt(a.floor) / 2) : Real(0),
                        applied(
                            a, [](Real x) { return Real(sqrt(x)); },
                            [&](const Number& x) { return root_of(r_, x, a.floor); }));
      case Function::Exp:
        return exponentials(a);
      case Function::Log:
        return applied(
            a, [](Real x) { return Real(log(x)); },
            [&](const Number& x) { return logarithm_of(r_, x, a.floor); });
      case Function::Tanh:
        return applied(
            a, [](Real x) { return Real(tanh(x)); },
            [&](const Number& x) { return tanh_of(r_, x); });
      default:
        return applied(
            a, [](Real x) { return Real(erf(x)); }, [&](const Number& x) { return erf_of(r_, x); });
    }
  }

  [[nodiscard]] Array of_two(Function function, const Array& a, const Array& b) const {
    switch (function) {
      case Function::Add:
        return added<1>(a, b);
      case Function::Subtract:
        return added<-1>(a, b);
      case Function::Multiply:
        return multiplied(a, b);
      case Function::Divide:
        return divided(a, b);
      case Function::Power:
        return raised(a, b);
      case Function::Maximum:
        return larger(a, b);
      case Function::Minimum:
        return negated(larger(negated(a), negated(b)));
      default:
        return compared(function, a, b);
    }
  }

  /// Where the condition is too close to call, either branch is right, and so is all between them.
  [[nodiscard]] Array chosen(const Array& condition, const Array& yes, const Array& no) const {
    Array out(std::max({condition.rows, yes.rows, no.rows}),
              std::max({condition.cols, yes.cols, no.cols}));
    for (std::size_t i = 0; i < out.rows; ++i) {
      for (std::size_t j = 0; j < out.cols; ++j) {
        const Number c = condition[condition.index(i, j)];
        Number taken = yes[yes.index(i, j)];
        Number other = no[no.index(i, j)];
        if (c.value == 0) std::swap(taken, other);
        if (c.error != 0 && !(abs(c.value) > c.error)) {
          taken =
              r_.is_plain(taken) && r_.is_plain(other)
                  ? Number{taken.value, std::max<Real>(taken.error, abs(taken.value - other.value) +
                                                                        other.error)}
                  : Number::unknown();
        }
        out.set(i * out.cols + j, taken);
      }
    }
    out.find_whether_plain(r_);
    return at_least(std::min(yes.floor, no.floor), std::move(out));
  }

  /// The errors if code multiplies out a sum: c (a - b) = c a - c b.
  [[nodiscard]] std::vector<Real> multiplied_out(const Array& a,
                                                 Real most = infinite<Real>()) const {
    std::vector<Real> error(a.terms.size());
    for (std::size_t i = 0; i < error.size(); ++i)
      error[i] = a.error[i] + std::min<Real>(3 * r_.u * a.terms[i], most);
    return error;
  }

 private:
  /// An array with other errors, if `errors` has any.
  struct Argument {
    const Array& values;
    std::vector<Real> errors{};

    [[nodiscard]] const Real* error() const {
      return (errors.empty() ? values.error : errors).data();
    }
  };

  static Array at_least(Real floor, Array values) {
    values.floor = floor;
    return values;
  }

  /// The ends of what code may hold for a value.
  [[nodiscard]] boost::container::static_vector<Real, 4> corners_of(const Number& x) const {
    if (x.error == 0 && (!isfinite(x.value) || r_.is_plain(x))) return {x.value};
    const Real far = infinite<Real>();
    if (x.is_unknown() || (!r_.is_plain(x) && isfinite(x.value) && abs(x.value) <= x.error))
      return {std::numeric_limits<Real>::quiet_NaN(), -far, 0, far};
    const Real overflowed = r_.is_plain(x) ? x.value : Real(x.value * far);
    return {x.value, x.value - x.error, x.value + x.error, overflowed};
  }

  /// For an argument that may not be finite. Code may overflow where the formula does, or avoid
  /// that, so the result is what both ways agree on. The functions are monotonic between corners.
  template <typename Exact>
  [[nodiscard]] Number beyond_the_range(const Number& a, const Number& b, Exact exact) const {
    const Real value = exact(a.value, b.value);
    const bool is_beyond = abs(value) > r_.highest;
    Real error = 0;
    for (const Real& x : corners_of(a)) {
      for (const Real& y : corners_of(b)) {
        const Real other = exact(x, y);
        if (other == value || (isnan(other) && isnan(value))) continue;
        if (is_beyond && isinf(other) && other * value > 0) continue;
        if (!isfinite(other) || !isfinite(value)) return Number::unknown();
        error = std::max<Real>(error, abs(other - value));
      }
    }
    return isfinite(value) ? r_.rounded(value, error, 32) : Number{value, 0};
  }

  template <typename Exact, typename Rule>
  [[nodiscard]] Array combined(const Argument& a, const Argument& b, Exact exact, Rule rule) const {
    Array out(std::max(a.values.rows, b.values.rows), std::max(a.values.cols, b.values.cols));
    const auto first = [value = a.values.value.data(), error = a.error()](std::size_t i) {
      return Number{value[i], error[i]};
    };
    const auto second = [value = b.values.value.data(), error = b.error()](std::size_t i) {
      return Number{value[i], error[i]};
    };
    if (a.values.is_plain && b.values.is_plain) {
      for_each_pair(out, a.values, b.values,
                    [&](auto i, auto x, auto y) { out.set(i, rule(first(x), second(y))); });
    } else {
      for_each_pair(out, a.values, b.values, [&](auto i, auto x, auto y) {
        out.set(i, r_.is_plain(a.values[x]) && r_.is_plain(b.values[y])
                       ? rule(first(x), second(y))
                       : beyond_the_range(first(x), second(y), exact));
      });
    }
    out.find_whether_plain(r_);
    for (std::size_t i = 0; !out.is_plain && i < out.count(); ++i) {
      if (out[i].is_unknown()) out.set(i, Number::unknown());
    }
    return out;
  }

  template <typename Exact, typename Rule>
  [[nodiscard]] Array applied(const Argument& a, Exact exact, Rule rule) const {
    return combined(
        a, {Array(1, 1)},
        // Masks make this the usual case, and it needs no call.
        [&, last = Real(0), result = exact(0)](Real x, Real /*none*/) mutable {
          if (x != last) result = exact(last = x);
          return result;
        },
        [&](const Number& x, const Number& /*none*/) { return rule(x); });
  }

  template <typename Exact, typename Rule>
  [[nodiscard]] Array applied(const Array& a, Exact exact, Rule rule) const {
    return applied(Argument{a}, exact, rule);
  }

  static Array negated(Array a) {
    for (Real& value : a.value) value = -value;
    return at_least(-infinite<Real>(), std::move(a));
  }

  static Array magnitudes(Array a) {
    for (Real& value : a.value) value = abs(value);
    a.terms.clear();
    a.chain = 0;
    return at_least(0, std::move(a));
  }

  /// A softmax may scale its values before it subtracts their maximum. That may cost accuracy, but
  /// not the last two digits.
  [[nodiscard]] Array exponentials(const Array& a) const {
    return at_least(0,
                    applied(
                        Argument{a, multiplied_out(a, 0x1p-9)}, [](Real x) { return Real(exp(x)); },
                        [&](const Number& x) { return exponential_of(r_, x); }));
  }

  /// Three terms or more may be added in any order, so each addition rounds at the size of all.
  template <int Sign>
  [[nodiscard]] Array added(const Array& a, const Array& b) const {
    Array out = combined(
        {a}, {b}, [](Real x, Real y) { return Real(x + Sign * y); },
        [&](const Number& x, const Number& y) {
          return sum_of(r_, x, {Sign * y.value, y.error});
        });
    out.terms.resize(out.count());
    const Real of_terms = a.terms.empty() && b.terms.empty() ? Real(0) : Real(2 * r_.u);
    const Real of_a = of_terms + b.chain * r_.u;
    const Real of_b = of_terms + a.chain * r_.u;
    const Real* const sizes_a = (a.terms.empty() ? a.value : a.terms).data();
    const Real* const sizes_b = (b.terms.empty() ? b.value : b.terms).data();
    for_each_pair(out, a, b, [&](auto i, auto x, auto y) {
      out.terms[i] = abs(sizes_a[x]) + abs(sizes_b[y]);
      out.error[i] += of_a * abs(sizes_a[x]) + of_b * abs(sizes_b[y]);
    });
    if (!a.is_plain || !b.is_plain) settle_sums_beyond_the_range(out, a, b);
    out.find_whether_plain(r_);
    out.chain = std::max(a.chain, b.chain);
    const bool is_positive = Sign > 0 && a.floor >= 0 && b.floor >= 0;
    return at_least(is_positive ? Real((a.floor + b.floor) * 0.99) : out.floor, std::move(out));
  }

  /// The difference of two infinities is left open: code that skips masked values never meets it.
  void settle_sums_beyond_the_range(Array& out, const Array& a, const Array& b) const {
    for_each_pair(out, a, b, [&](auto i, auto x, auto y) {
      if (isfinite(out.terms[i])) return;
      out.terms[i] = 0;
      const bool has_nan = isnan(a.value[x]) || isnan(b.value[y]);
      out.set(i, has_nan || isinf(out.value[i]) ? Number{out.value[i], 0} : Number::unknown());
    });
  }

  [[nodiscard]] Array multiplied(const Array& a, const Array& b) const {
    Array out = combined(
        {a, multiplied_out(a)}, {b, multiplied_out(b)}, [](Real x, Real y) { return Real(x * y); },
        [&](const Number& x, const Number& y) { return product_of(r_, x, y); });
    out.chain = std::max(b.count() == 1 ? a.chain : 0, a.count() == 1 ? b.chain : 0);
    return at_least(&a == &b || (a.floor >= 0 && b.floor >= 0) ? Real(0) : out.floor,
                    std::move(out));
  }

  /// A computed zero may have either sign, so only a given one makes a certain infinity.
  [[nodiscard]] Array divided(const Array& a, const Array& b) const {
    Array out = combined(
        {a, multiplied_out(a)}, {b}, [](Real x, Real y) { return Real(x / y); },
        [&](const Number& x, const Number& y) { return quotient_of(r_, x, y, b.floor); });
    if (!a.is_plain || !b.is_plain || !out.is_plain) {
      for_each_pair(out, a, b, [&](auto i, auto x, auto y) {
        if (abs(b.value[y]) > b.error[y] || isnan(a.value[x]) || isnan(b.value[y]) || b.floor > 0)
          return;
        const bool is_certain =
            b.is_given && b.error[y] == 0 && (a.error[x] == 0 || abs(a.value[x]) > a.error[x]);
        out.set(i, is_certain ? Number{a.value[x] / b.value[y], 0} : Number::unknown());
      });
      out.find_whether_plain(r_);
    }
    out.chain = b.count() == 1 ? a.chain : 0;
    return at_least(a.floor >= 0 && b.floor >= 0 ? Real(0) : out.floor, std::move(out));
  }

  [[nodiscard]] Array raised(const Array& a, const Array& b) const {
    Array out = combined(
        {a, multiplied_out(a)}, {b}, [](Real x, Real y) { return Real(pow(x, y)); },
        [&](const Number& x, const Number& y) { return power_of(r_, x, y, a.floor); });
    const bool is_even = b.count() == 1 && b.error[0] == 0 && fmod(b.value[0], 2) == 0;
    return at_least(is_even || a.floor >= 0 ? Real(0) : out.floor, std::move(out));
  }

  /// NumPy's maximum of a NaN is NaN, and C's is the other value, so nothing is known of it.
  [[nodiscard]] Array larger(const Array& a, const Array& b) const {
    Array out(std::max(a.rows, b.rows), std::max(a.cols, b.cols));
    for_each_pair(out, a, b, [&](auto i, auto x, auto y) {
      const bool may_be_nan =
          isnan(a.value[x]) || isnan(b.value[y]) || a[x].is_unknown() || b[y].is_unknown();
      out.set(i, may_be_nan ? Number::unknown() : larger_of(a[x], b[y]));
    });
    out.find_whether_plain(r_);
    return at_least(std::max(a.floor, b.floor), std::move(out));
  }

  /// Exact values compare exactly, also at a tie. Values that may meet are too close to call, and
  /// the error of 1 allows both answers.
  [[nodiscard]] Array compared(Function function, const Array& a, const Array& b) const {
    Array out(std::max(a.rows, b.rows), std::max(a.cols, b.cols));
    for_each_pair(out, a, b, [&](auto i, auto first, auto second) {
      const Number x = a[first];
      const Number y = b[second];
      const bool holds = function == Function::Less ? x.value < y.value
                         : function == Function::LessEqual
                             ? x.value <= y.value
                             : (x.value == y.value) == (function == Function::Equal);
      const Real room = x.error + y.error;
      const bool may_meet = abs(x.value - y.value) <= room || !(room < infinite<Real>()) ||
                            (!r_.is_plain(x) && !r_.is_plain(y));
      out.set(i, {Real(holds ? 1 : 0), Real(room > 0 && may_meet ? 1 : 0)});
    });
    return at_least(0, std::move(out));
  }

  const Rounding<Real> r_;
};

}  // namespace vclcheck::formula
