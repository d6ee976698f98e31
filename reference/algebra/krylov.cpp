#include "reference/algebra/krylov.hpp"

#include <algorithm>
#include <numeric>

#include "reference/algebra/preconditioner.hpp"

namespace vclcheck {
namespace {

/// After Saad, Iterative Methods for Sparse Linear Systems. Preconditioning is from the left, and
/// each method stops on the residual that it has at hand.
template <typename T>
class Krylov {
 public:
  using Vector = std::vector<T>;

  Krylov(const Operand& a, const KrylovSettings& settings)
      : starts_(a.pattern->starts),
        columns_(a.pattern->columns),
        values_(vector_of(a.values)),
        settings_(settings),
        inverse_(inverse_of<T>(settings.preconditioner, a)),
        x_(starts_.size() - 1) {}

  KrylovResult solve(const Array& right_hand_side) {
    const Vector b = vector_of(right_hand_side);
    KrylovResult result;
    if (norm(b) == 0) {
      result.converged = true;
    } else if (inverse_) {
      result.converged = iterate(b);
    }
    result.x.resize(x_.size(), 1);
    std::copy(x_.begin(), x_.end(), result.x.data().begin());
    result.before_last_step = zeros(x_.size(), 1);
    std::copy(before_.begin(), before_.end(), result.before_last_step.data().begin());
    result.iterations = iterations_;
    result.first_product = static_cast<double>(first_product_);
    result.is_indefinite = curves_up_ && curves_down_;
    result.least_step_share = least_step_share_;
    return result;
  }

 private:
  static Vector vector_of(const Array& array) {
    Vector values(array.components());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(array[i]);
    return values;
  }
  static T dot(const Vector& x, const Vector& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), T{0});
  }
  static T norm(const Vector& x) { return sqrt(dot(x, x)); }
  /// x + factor y
  static Vector plus(Vector x, const T& factor, const Vector& y) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += factor * y[i];
    return x;
  }
  static Vector divided(Vector x, const T& divisor) {
    for (T& value : x) value /= divisor;
    return x;
  }

  bool iterate(const Vector& b) {
    switch (settings_.method) {
      case KrylovSettings::Method::Cg:
      case KrylovSettings::Method::MixedCg:
        return cg(b);
      case KrylovSettings::Method::Bicgstab:
        return bicgstab(b);
      case KrylovSettings::Method::Gmres:
        return gmres(b);
    }
    throw std::logic_error("an unknown method");
  }

  bool may_iterate() {
    before_ = x_;
    return iterations_++ < settings_.iterations;
  }
  bool reached(const T& size, const T& first) {
    const T before = iterations_ == 1 ? first : last_size_;
    least_step_share_ = std::min(least_step_share_, static_cast<double>(size / before));
    last_size_ = size;
    return size <= settings_.residual * first;
  }

  [[nodiscard]] Vector times(const Vector& x) const {
    Vector y(x.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
      for (std::size_t e = starts_[i]; e < starts_[i + 1]; ++e) y[i] += values_[e] * x[columns_[e]];
    }
    return y;
  }

  [[nodiscard]] Vector preconditioned(Vector x) const { return inverse_(std::move(x)); }

  bool cg(Vector r) {
    Vector p = preconditioned(r);
    T rho = first_product_ = dot(r, p);
    const T first = sqrt(abs(rho));
    while (may_iterate()) {
      const Vector ap = times(p);
      const T curvature = dot(p, ap);
      curves_up_ = curves_up_ || curvature > 0;
      curves_down_ = curves_down_ || curvature < 0;
      const T alpha = rho / curvature;
      x_ = plus(x_, alpha, p);
      r = plus(r, -alpha, ap);
      const Vector z = preconditioned(r);
      const T next = dot(r, z);
      if (reached(sqrt(abs(next)), first)) return true;
      p = plus(z, next / rho, p);
      rho = next;
    }
    return false;
  }

  bool bicgstab(const Vector& b) {
    const Vector shadow = preconditioned(b);
    Vector r = shadow;
    Vector p = shadow;
    T rho = dot(r, shadow);
    while (may_iterate()) {
      const Vector ap = preconditioned(times(p));
      const T alpha = rho / dot(ap, shadow);
      const Vector s = plus(r, -alpha, ap);
      const Vector as = preconditioned(times(s));
      const T omega = norm(as) == 0 ? T{0} : T(dot(as, s) / dot(as, as));
      x_ = plus(plus(x_, alpha, p), omega, s);
      r = plus(s, -omega, as);
      if (reached(norm(r), norm(shadow))) return true;
      const T next = dot(r, shadow);
      p = plus(r, next / rho * alpha / omega, plus(p, -omega, ap));
      rho = next;
    }
    return false;
  }

  /// Restarted generalised conjugate residuals, which gives the iterates of GMRES.
  bool gmres(const Vector& b) {
    Vector r = preconditioned(b);
    const T first = norm(r);
    std::vector<std::pair<Vector, Vector>> directions;  // p, and A p of length 1.
    Vector p = r;
    while (may_iterate()) {
      if (directions.size() == settings_.restart) {
        directions.clear();
        // As in GMRES itself, which then stalls where its steps no longer change x.
        r = preconditioned(plus(b, -1, times(x_)));
        if (norm(r) == 0) return true;
        p = r;
      }
      Vector ap = preconditioned(times(p));
      for (const auto& [earlier, a_earlier] : directions) {
        const T overlap = dot(ap, a_earlier);
        p = plus(p, -overlap, earlier);
        ap = plus(ap, -overlap, a_earlier);
      }
      const auto& [step, a_step] =
          directions.emplace_back(divided(p, norm(ap)), divided(ap, norm(ap)));
      const T length = dot(r, a_step);
      x_ = plus(x_, length, step);
      r = plus(r, -length, a_step);
      if (reached(norm(r), first)) return true;
      p = length != 0 ? r : a_step;
    }
    return false;
  }

  const std::vector<std::uint32_t>& starts_;
  const std::vector<std::uint32_t>& columns_;
  Vector values_;
  const KrylovSettings& settings_;
  std::function<Vector(Vector)> inverse_;
  Vector x_;
  Vector before_;
  std::size_t iterations_ = 0;
  T first_product_ = 0;
  T last_size_ = 0;
  double least_step_share_ = 1;
  bool curves_up_ = false;
  bool curves_down_ = false;
};

}  // namespace

KrylovResult solve_iteratively(const Operand& a, const Array& b, const KrylovSettings& settings,
                               bool in_wide) {
  if (in_wide) return Krylov<Wide>(a, settings).solve(b);
  return visit_real(b.type,
                    [&](auto zero) { return Krylov<decltype(zero)>(a, settings).solve(b); });
}

}  // namespace vclcheck
