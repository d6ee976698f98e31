#pragma once

#include "reference/formula/values.hpp"

// The bound of each function, for finite arguments. It has two parts: what the arguments' errors do
// to the exact result, which is proved; and the step's own roundoffs. Those are what OpenCL and
// CUDA allow (an ulp is two roundoffs), with room for the usual ways to rewrite the step.
namespace vclcheck::formula {

using std::erf;

/// It rounds once, or truncates. Other groupings are in Values::terms.
template <typename Real>
Known<Real> sum_of(const Rounding<Real>& r, const Known<Real>& a, const Known<Real>& b) {
  return r.rounded(a.value + b.value, a.error + b.error, 2);
}

/// (a + d)(b + e) - a b = a e + b d + d e. The order of several factors changes no relative error.
template <typename Real>
Known<Real> product_of(const Rounding<Real>& r, const Known<Real>& a, const Known<Real>& b) {
  return r.rounded(a.value * b.value, abs(a.value) * b.error + (abs(b.value) + b.error) * a.error,
                   2);
}

/// (a + d) / (b + e) - q = (d - q e) / (b + e). A divide may be off by 2.5 ulp, and code may
/// multiply by the reciprocal, which can leave the range where the quotient does not.
template <typename Real>
Known<Real> quotient_of(const Rounding<Real>& r, const Known<Real>& a, const Known<Real>& b,
                        Real least_divisor) {
  const Real size = abs(b.value);
  const Real least = std::max<Real>(size - b.error, least_divisor);
  const Real q = a.value / b.value;
  const Real lost = size * r.tiny > 1 ? Real(abs(q)) : Real(0);
  const Known<Real> result = r.rounded(q, (a.error + abs(q) * b.error) / least + lost, 8);
  return least * r.highest > 1 ? result : Known<Real>::unknown();
}

/// sqrt(a + d) - sqrt(a) = d / (sqrt(a + d) + sqrt(a)), and no more than sqrt(d). A root may be off
/// by 3 ulp, and x rsqrt(x) by as much.
template <typename Real>
Known<Real> root_of(const Rounding<Real>& r, const Known<Real>& a, Real floor) {
  if (a.value + a.error < 0) return Known<Real>::not_a_number();
  const Real least = std::max<Real>(a.value - a.error, floor);
  if (least < 0) return Known<Real>::unknown();
  const Real root = sqrt(a.value);
  const Real moved =
      a.error < root * root ? Real(a.error / (root + sqrt(least))) : Real(sqrt(a.error));
  return r.rounded(root, moved, 8);
}

/// exp(a + d) = exp(a) exp(d). The function may be off by 3 ulp. Through exp2, the argument is
/// multiplied by a rounded constant first, which moves it by up to 3 roundoffs of itself.
template <typename Real>
Known<Real> exponential_of(const Rounding<Real>& r, const Known<Real>& a) {
  // Beyond these, every type overflows or vanishes, and the reference must not.
  constexpr double kReach = std::is_same_v<Real, double> ? 300 : 5000;
  const Real d = a.error + 3 * r.u * abs(a.value);
  if (a.value + d < -kReach) return {0, 0};
  if (a.value - d > kReach) return {exp(Real(kReach)), 0};
  const Real value = exp(a.value);
  return r.rounded(value, d < 1 ? Real(value * d * (1 + d)) : Real(exp(a.value + d)), 8);
}

/// The slope is at most 1 over the least argument. It may be off by 3 ulp, or go through log2.
template <typename Real>
Known<Real> logarithm_of(const Rounding<Real>& r, const Known<Real>& a, Real floor) {
  if (a.value + a.error < 0) return Known<Real>::not_a_number();
  if (a.value == 0 && a.error == 0) return {-infinite<Real>(), 0};
  const Real least = std::max<Real>(a.value - a.error, floor);
  return least > 0 ? r.rounded(log(a.value), a.error / least, 10) : Known<Real>::unknown();
}

/// The slope is below min(1, 4 exp(-2 |x|)). It may be off by 5 ulp.
template <typename Real>
Known<Real> tanh_of(const Rounding<Real>& r, const Known<Real>& a) {
  const Real nearest = std::max<Real>(abs(a.value) - a.error, 0);
  const Real slope = nearest < 0.7 ? Real(1) : Real(4 * exp(-2 * nearest));
  return r.rounded(tanh(a.value), std::min<Real>(slope * a.error, 2), 12);
}

/// The slope is 2 exp(-x^2) / sqrt(pi). It may be off by 16 ulp.
template <typename Real>
Known<Real> erf_of(const Rounding<Real>& r, const Known<Real>& a) {
  const Real nearest = std::max<Real>(abs(a.value) - a.error, 0);
  return r.rounded(erf(a.value), std::min<Real>(1.13 * exp(-nearest * nearest) * a.error, 2), 32);
}

/// a^b = exp(b log |a|), so the relative error follows from that of the exponent. pow may be off by
/// 16 ulp, or go through exp2 and log2. Near a = 0, all results lie within the largest of them.
template <typename Real>
Known<Real> power_of(const Rounding<Real>& r, const Known<Real>& a, const Known<Real>& b,
                     Real floor) {
  if (b.error == 0 && b.value == 0) return {1, 0};
  if (b.error == 0 && b.value == 2)
    return r.rounded(a.value * a.value, product_of(r, a, a).error, 6);
  const bool is_whole = b.error == 0 && b.value == trunc(b.value);
  if (!is_whole && std::max<Real>(a.value - a.error, floor) < 0) {
    const bool has_fraction = ceil(b.value - b.error) > b.value + b.error;
    return has_fraction && a.value + a.error < 0 ? Known<Real>::not_a_number()
                                                 : Known<Real>::unknown();
  }
  const Real value = pow(a.value, b.value);
  const Real size = abs(a.value);
  if (size <= a.error) {
    if (b.value <= b.error) return Known<Real>::unknown();
    const Real most = std::max<Real>(pow(Real(size + a.error), Real(b.value - b.error)),
                                     pow(Real(size + a.error), Real(b.value + b.error)));
    return r.rounded(value, 2 * most, 32);
  }
  const Real of_log = a.error / (size - a.error);
  const Real d =
      (abs(b.value) + b.error) * of_log + (b.error + 8 * r.u * abs(b.value)) * abs(log(size));
  return r.rounded(value, abs(value) * (d < 1 ? Real(d * (1 + d)) : Real(exp(d))), 32);
}

/// Nothing rounds. The larger value can fall by its own error, or be passed by the other.
template <typename Real>
Known<Real> larger_of(const Known<Real>& a, const Known<Real>& b) {
  const Known<Real>& high = a.value < b.value ? b : a;
  const Known<Real>& low = a.value < b.value ? a : b;
  const Real passed_by = low.error > 0 ? Real(low.error - (high.value - low.value)) : Real(0);
  return {high.value, passed_by > high.error ? passed_by : high.error};
}

}  // namespace vclcheck::formula
