#include <numeric>

#include "reference/fast/parallel.hpp"
#include "reference/generators/generator.hpp"

// Random matrices with a structure or a prescribed spectrum, after LAPACK's test matrix types.
namespace vclcheck {
namespace {

using Values = std::vector<double>;

std::vector<Parameter> spectrum_parameters() {
  return {Parameter::real("cond", "2-norm condition number", 100, 1, 1e300),
          Parameter::choice("spectrum", "how the singular values fall from 1 to 1/cond",
                            {"geometric", "arithmetic", "one_small", "one_large"})};
}

/// A diagonal matrix with the spectrum that the order asks for.
Values spectrum_on_diagonal(const Order& order, bool random_signs) {
  const std::size_t count = std::min(order.extent.rows, order.extent.cols);
  const double smallest = 1 / order.parameters.real("cond");
  const std::string& mode = order.parameters.text("spectrum");
  Values a(order.extent.count());
  for (std::size_t i = 0; i < count; ++i) {
    const double t = i == 0 ? 0 : static_cast<double>(i) / static_cast<double>(count - 1);
    double value = fractional_power(smallest, t);
    if (mode == "arithmetic") value = (1 - t) + t * smallest;
    if (mode == "one_small") value = t < 1 ? 1 : smallest;
    if (mode == "one_large") value = t > 0 ? smallest : 1;
    a[i * order.extent.cols + i] = random_signs ? value * order.random.sign() : value;
  }
  return a;
}

struct Rotation {
  std::size_t upper;
  std::size_t lower;
  double cosine;
  double sine;
};

/// A random orthogonal matrix: rounds of plane rotations on random pairs of rows, which fill a
/// matrix in O(n^2 log n).
std::vector<Rotation> random_rotations(std::size_t rows, Random random) {
  std::vector<std::size_t> shuffled(rows);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::vector<Rotation> rotations;
  for (std::size_t reach = 1; reach < 8 * rows; reach *= 2) {
    for (std::size_t i = rows; i > 1; --i) std::swap(shuffled[i - 1], shuffled[random.below(i)]);
    for (std::size_t pair = 0; pair + 1 < rows; pair += 2) {
      const double t = random.between(0.25, 0.6);  // The tangent of half the angle.
      rotations.push_back({shuffled[pair], shuffled[pair + 1], (1 - t * t) / (1 + t * t),
                           2 * t / (1 + t * t) * random.sign()});
    }
  }
  return rotations;
}

constexpr std::size_t kStripWidth = 16;
using StripRow = std::array<double, kStripWidth>;

/// Multiplies `count` vectors by the rotations. Element i of vector j is a[i * along + j * across].
/// A strip of vectors goes through all rotations while it is in the cache.
void rotate(Values& a, std::size_t count, std::size_t along, std::size_t across,
            const std::vector<Rotation>& rotations) {
  const auto rotate_strips = [&](std::size_t begin, std::size_t end) {
    std::vector<StripRow> strip(a.size() / count);
    for (std::size_t left = begin; left < end; left += kStripWidth) {
      const auto for_each_element = [&](auto move) {
        for (std::size_t i = 0; i < strip.size(); ++i) {
          for (std::size_t j = left; j < std::min(left + kStripWidth, end); ++j)
            move(strip[i][j - left], a[i * along + j * across]);
        }
      };
      for_each_element([](double& in_strip, double in_matrix) { in_strip = in_matrix; });
      for (const auto [upper, lower, c, s] : rotations) {
        const StripRow x = strip[upper];
        const StripRow y = strip[lower];
        for (std::size_t j = 0; j < kStripWidth; ++j) strip[upper][j] = c * x[j] + s * y[j];
        for (std::size_t j = 0; j < kStripWidth; ++j) strip[lower][j] = c * y[j] - s * x[j];
      }
      for_each_element([](double in_strip, double& in_matrix) { in_matrix = in_strip; });
    }
  };
  fast::parallel_ranges(count, 16 * kStripWidth, rotate_strips);
}

Operand general_matrix(const Order& order) {
  const std::size_t m = order.extent.rows;
  const std::size_t n = order.extent.cols;
  Values a = spectrum_on_diagonal(order, true);
  if (a.empty()) return order.dense(a);
  rotate(a, m, 1, n, random_rotations(n, Random(order.random.bits())));
  rotate(a, n, n, 1, random_rotations(m, Random(order.random.bits())));
  return order.dense(a);
}

Operand symmetric_matrix(const Order& order, bool definite) {
  const std::size_t n = order.extent.rows;
  Values a = spectrum_on_diagonal(order, !definite);
  const std::vector<Rotation> rotations = random_rotations(n, Random(order.random.bits()));
  rotate(a, n, n, 1, rotations);
  rotate(a, n, 1, n, rotations);
  const double size = order.random.between(1, 2);  // Also matrices of order 1 differ.
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) a[i * n + j] = a[j * n + i] *= size;
  }
  return order.dense(a);
}

/// Dominant by rows and by columns, so that elimination needs no pivoting.
Operand skew_matrix(const Order& order) {
  const std::size_t n = order.extent.rows;
  Values a(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i * n + i] = order.parameters.real("shift");
    for (std::size_t j = 0; j < i; ++j) {
      a[i * n + j] = order.random.between(-1, 1);
      a[j * n + i] = -a[i * n + j];
    }
  }
  return order.dense(a);
}

Operand dominant_matrix(const Order& order, std::size_t lower, std::size_t upper) {
  const std::size_t n = order.extent.rows;
  Values a(n * n);
  Values row_sums(n);
  Values col_sums(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i - std::min(i, lower); j < n && j <= i + upper; ++j) {
      const double value = a[i * n + j] = order.random.between(-1, 1);
      row_sums[i] += std::abs(value);
      col_sums[j] += std::abs(value);
    }
  }
  for (std::size_t i = 0; i < n; ++i) {
    a[i * n + i] = std::copysign(std::max(row_sums[i], col_sums[i]) + 1, a[i * n + i]);
  }
  return order.dense(a);
}

/// Entries of size 1/sqrt(n) keep each triangle well conditioned, also with a unit diagonal.
Operand triangular_matrix(const Order& order) {
  const std::size_t n = order.extent.rows;
  const std::string& part = order.parameters.text("part");
  const double size = 1 / std::sqrt(static_cast<double>(n));
  Values a(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t end = part == "lower" ? i : n;
    for (std::size_t j = part == "upper" ? i : 0; j < end; ++j)
      a[i * n + j] = order.random.between(-size, size);
    const double magnitude = order.random.between(1.25, 2);
    a[i * n + i] = magnitude * order.random.sign();
  }
  return order.dense(a);
}

/// The correlations are 0.7 I + 0.3 G, with G the Gram matrix of random unit vectors. So none
/// exceeds 0.3, and no eigenvalue is below 0.7 at any order.
Operand graded_covariance(const Order& order) {
  const std::size_t n = order.extent.rows;
  std::vector<std::array<double, 3>> directions(n);
  Values deviations(n);
  const double step = n > 1 ? fractional_power(1e-2, 1 / static_cast<double>(n - 1)) : 1;
  double grade = 1;
  for (std::size_t i = 0; i < n; ++i, grade *= step) {
    auto& [x, y, z] = directions[i];
    for (double& part : directions[i]) part = order.random.between(-1, 1);
    const double length = std::sqrt(x * x + y * y + z * z);
    for (double& part : directions[i]) part /= length;
    deviations[i] = grade * order.random.between(1, 1.1);
  }
  Values a(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double cosine = std::inner_product(directions[i].begin(), directions[i].end(),
                                               directions[j].begin(), 0.0);
      a[i * n + j] = a[j * n + i] = deviations[i] * deviations[j] * (i == j ? 1 : 0.3 * cosine);
    }
  }
  return order.dense(a);
}

}  // namespace

std::vector<Generator> matrix_generators() {
  using Kind = Generator::Makes;
  return {
      {"general", "prescribed singular values between random rotations", Kind::Matrix, false,
       spectrum_parameters(), general_matrix},
      {"spd", "symmetric positive definite, with prescribed eigenvalues", Kind::Symmetric, false,
       spectrum_parameters(), [](const Order& order) { return symmetric_matrix(order, true); }},
      {"symmetric", "like spd, with eigenvalues of both signs", Kind::Symmetric, false,
       spectrum_parameters(), [](const Order& order) { return symmetric_matrix(order, false); }},
      {"diagonal", "the prescribed spectrum itself, with random signs", Kind::Symmetric, false,
       spectrum_parameters(),
       [](const Order& order) { return order.dense(spectrum_on_diagonal(order, true)); }},
      {"skew",
       "minus its own transpose but for the diagonal, so that eigenvalues come in complex pairs",
       Kind::Square,
       false,
       {Parameter::real("shift", "the diagonal", 1, -1e6, 1e6)},
       skew_matrix},
      {"diag_dominant",
       "diagonally dominant by rows and columns",
       Kind::Square,
       false,
       {},
       [](const Order& order) {
         return dominant_matrix(order, order.extent.rows, order.extent.rows);
       }},
      {"banded",
       "diagonally dominant and banded",
       Kind::Square,
       false,
       {Parameter::integer("lower", "diagonals below the main one", 1, 0, 1e9),
        Parameter::integer("upper", "diagonals above it", 1, 0, 1e9)},
       [](const Order& order) {
         return dominant_matrix(order, order.parameters.count("lower"),
                                order.parameters.count("upper"));
       }},
      {"triangular",
       "well-conditioned triangles",
       Kind::Square,
       false,
       {Parameter::choice("part", "with both, a solver that reads the wrong one is found out",
                          {"both", "lower", "upper"})},
       triangular_matrix},
      {"graded",
       "a covariance matrix: its diagonal falls over four decades, correlations reach 0.3",
       Kind::Symmetric,
       false,
       {},
       graded_covariance}};
}

}  // namespace vclcheck
