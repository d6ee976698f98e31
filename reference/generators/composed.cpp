#include <numeric>

#include "reference/generators/generator.hpp"

// Inputs as a product of independent choices. Real code branches on structure and on magnitude, and
// plain random values take none of those branches. Every choice suits every shape: a vector is one
// column, and symmetry applies to the leading square.
namespace vclcheck {
namespace composed {

enum class Structure {
  Dense,
  Symmetric,
  Hermitian,
  Indefinite,
  Lower,
  Upper,
  Banded,
  Diagonal,
  Permutation,
  Blocks,
  Clustered,
  LowRank,
  ZeroRows,
  ZeroColumns,
  RepeatedRows,
  RepeatedColumns,
  Skew,
  SkewBanded,
  Hessenberg,
  Circulant,
  Constant
};
constexpr auto names(Structure /*any*/) {
  return contract::choices("dense", "symmetric", "hermitian", "indefinite", "lower", "upper",
                           "banded", "diagonal", "permutation", "blocks", "clustered", "low_rank",
                           "zero_rows", "zero_columns", "repeated_rows", "repeated_columns", "skew",
                           "skew_banded", "hessenberg", "circulant", "constant");
}

enum class Mix { None, Rows, Columns, Elements, Far, Outlier, Mean };
constexpr auto names(Mix /*any*/) {
  return contract::choices("none", "rows", "columns", "elements", "far", "outlier", "mean");
}

enum class Parts { Alike, Real, Imaginary, SmallReal, SmallImaginary };
constexpr auto names(Parts /*any*/) {
  return contract::choices("alike", "real", "imaginary", "small_real", "small_imaginary");
}

enum class Stray { None, Nan, Infinity, Infinities, Both };
constexpr auto names(Stray /*any*/) {
  return contract::choices("none", "nan", "infinity", "infinities", "both");
}

struct Choices {
  Structure structure = Structure::Dense;
  Mix mix = Mix::None;
  Parts parts = Parts::Alike;
  bool dominant = false;
  Stray stray = Stray::None;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("structure", structure);
    visit("mix", mix);
    visit("parts", parts);
    visit("dominant", dominant);
    visit("stray", stray);
  }
};

struct Element {
  double re = 0;
  double im = 0;

  [[nodiscard]] Element times(double factor) const { return {re * factor, im * factor}; }
  [[nodiscard]] double size() const { return std::abs(re) + std::abs(im); }
};

class Composer {
 public:
  explicit Composer(const Order& order)
      : order_(order),
        choices_(contract::read<Choices>(order.parameters)),
        random_(order.random),
        rows_(order.extent.rows),
        cols_(order.extent.cols),
        square_(std::min(rows_, cols_)),
        digits_(traits_of(component_of(order.type)).digits),
        half_range_(component_of(order.type) == ScalarType::F64 ? 512 : 64),
        is_hermitian_(order.is_symmetric || is(Structure::Hermitian) || is(Structure::Indefinite) ||
                      (is(Structure::Clustered) && rows_ == cols_)),
        values_(rows_ * cols_) {}

  Operand compose() {
    if (values_.empty()) return order_.dense({});
    draw();
    set_parts_apart();
    mix_elements();
    impose_structure();
    mirror();
    if (choices_.dominant) make_diagonal_dominant();
    scale_lines();
    mirror();
    return normalised();
  }

 private:
  [[nodiscard]] bool is(Structure structure) const { return choices_.structure == structure; }
  [[nodiscard]] bool is_mirrored() const { return is_hermitian_ || is(Structure::Symmetric); }
  Element& at(std::size_t row, std::size_t col) { return values_[row * cols_ + col]; }
  /// A power of two from 1 down to 2^-most.
  double fraction(int most) { return std::ldexp(1.0, -static_cast<int>(random_.below(most + 1))); }

  std::vector<double> random_vector(std::size_t size) {
    std::vector<double> vector(size);
    for (double& value : vector) value = random_.between(-1, 1);
    return vector;
  }

  /// Of rank 2, or 1 if there is no room for more. It is symmetric if the shape is square.
  std::vector<double> of_low_rank() {
    std::vector<double> sum(values_.size());
    for (std::size_t term = 0; term < (square_ > 2 ? 2 : 1); ++term) {
      const std::vector<double> left = random_vector(rows_);
      const std::vector<double> right =
          is_mirrored() && rows_ == cols_ ? left : random_vector(cols_);
      for (std::size_t e = 0; e < sum.size(); ++e) sum[e] += left[e / cols_] * right[e % cols_];
    }
    return sum;
  }

  /// I - 2 v v^T from the left and I - 2 w w^T from the right, around three clusters of values that
  /// differ by a few roundoffs.
  std::vector<double> with_clusters() {
    std::vector<double> a(values_.size());
    for (std::size_t i = 0; i < square_; ++i) {
      a[i * cols_ + i] = std::array{1.0, -1.0, 0.5}.at(i % 3) *
                         (1 + std::ldexp(static_cast<double>(random_.below(16)), -digits_));
    }
    const std::vector<double> v = random_vector(rows_);
    const std::vector<double> w = rows_ == cols_ ? v : random_vector(cols_);
    const auto reflect = [&](const std::vector<double>& normal, std::size_t along,
                             std::size_t across) {
      const double squares = std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0);
      for (std::size_t line = 0; line < a.size() / normal.size(); ++line) {
        double overlap = 0;
        for (std::size_t i = 0; i < normal.size(); ++i)
          overlap += normal[i] * a[line * across + i * along];
        for (std::size_t i = 0; i < normal.size(); ++i)
          a[line * across + i * along] -= 2 * overlap / squares * normal[i];
      }
    };
    reflect(v, cols_, 1);
    reflect(w, 1, cols_);
    return a;
  }

  void draw() {
    const bool complex = is_complex(order_.type);
    if (!is(Structure::LowRank) && !is(Structure::Clustered)) {
      for (Element& value : values_) {
        value.re = random_.between(-1, 1);
        value.im = complex ? random_.between(-1, 1) : 0;
      }
      return;
    }
    const std::vector<double> real = is(Structure::LowRank) ? of_low_rank() : with_clusters();
    for (std::size_t e = 0; e < real.size(); ++e) values_[e].re = real[e];
    if (!complex) return;
    const Array turned = with_phases(array_of(ScalarType::F64, order_.extent, real),
                                     ScalarType::C64, is_hermitian_ && rows_ == cols_, random_);
    for (std::size_t e = 0; e < real.size(); ++e)
      values_[e] = {turned.get<double>(2 * e), turned.get<double>(2 * e + 1)};
  }

  void set_parts_apart() {
    const Parts parts = choices_.parts;
    if (!is_complex(order_.type) || parts == Parts::Alike) return;
    for (Element& value : values_) {
      double& lesser = parts == Parts::Real || parts == Parts::SmallImaginary ? value.im : value.re;
      lesser *= parts == Parts::Real || parts == Parts::Imaginary
                    ? 0
                    : std::ldexp(fraction(half_range_), -digits_ / 2);
      lesser += 0.0;  // No -0.
    }
  }

  void mix_elements() {
    const Mix mix = choices_.mix;
    const std::size_t outlier = random_.below(values_.size());
    for (std::size_t e = 0; e < values_.size(); ++e) {
      Element& value = values_[e];
      if (mix == Mix::Elements) value = value.times(fraction(digits_ / 3));
      if (mix == Mix::Far) value = value.times(fraction(half_range_ + digits_));
      if (mix == Mix::Outlier && e != outlier) value = value.times(std::ldexp(1.0, -digits_ / 2));
      if (mix == Mix::Mean) {
        value = value.times(std::ldexp(1.0, -digits_ / 2));
        (choices_.parts == Parts::Imaginary && is_complex(order_.type) ? value.im : value.re) +=
            0.875;
      }
    }
  }

  /// A symmetric one only exchanges pairs.
  std::vector<std::size_t> permutation() {
    std::vector<std::size_t> order(std::max(rows_, cols_));
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random_.below(i)]);
    if (!is_mirrored()) return order;
    std::vector<std::size_t> partner(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)
      partner[order[i]] = order[std::min(i ^ 1U, order.size() - 1)];
    return partner;
  }

  // A mirror would fill the lines again, or keep them from repeating, so it takes both kinds.
  [[nodiscard]] bool picks_rows() const {
    return is_mirrored() || is(Structure::ZeroRows) || is(Structure::RepeatedRows);
  }
  [[nodiscard]] bool picks_columns() const { return is_mirrored() || !picks_rows(); }

  [[nodiscard]] bool is_zero(std::size_t i, std::size_t j, std::size_t width,
                             std::size_t block) const {
    switch (choices_.structure) {
      case Structure::Indefinite:
        return i == j && i + 1 != square_;
      case Structure::Lower:
        return j > i;
      case Structure::Upper:
        return j < i;
      case Structure::Banded:
        return j > i + width || i > j + width;
      case Structure::Skew:
        return i == j;
      case Structure::SkewBanded:
        return i != j + 1 && j != i + 1;
      case Structure::Hessenberg:
        return i > j + 1;
      case Structure::Diagonal:
        return i != j;
      case Structure::Blocks:
        return i / block != j / block;
      case Structure::ZeroRows:
      case Structure::ZeroColumns:
        return (picks_rows() && is_picked(i, rows_)) || (picks_columns() && is_picked(j, cols_));
      default:
        return false;
    }
  }

  /// A triangle of random values is all but singular, unless they are small beside its diagonal.
  [[nodiscard]] Element in_a_triangle(const Element& value, bool is_on_diagonal) const {
    if (!is_on_diagonal) return value.times(1 / std::sqrt(static_cast<double>(square_)));
    return value.size() > 0 ? value.times(0.5 + 0.5 / value.size()) : value;
  }

  static std::size_t repeated(std::size_t line, bool repeats) {
    return repeats && line % 3 == 1 ? line - 1 : line;
  }

  void impose_structure() {
    const std::vector<std::size_t> permuted =
        is(Structure::Permutation) ? permutation() : std::vector<std::size_t>();
    const std::size_t width = 1 + random_.below(3);
    const std::size_t block = 2 + random_.below(square_ / 2 + 1);
    for (std::size_t e = 0; e < values_.size(); ++e) {
      const std::size_t i = e / cols_;
      const std::size_t j = e % cols_;
      Element& value = values_[e];
      if (is_zero(i, j, width, block)) value = {};
      if (is(Structure::Lower) || is(Structure::Upper)) value = in_a_triangle(value, i == j);
      if (is(Structure::Permutation)) value = {permuted[i] == j ? 1.0 : 0.0, 0};
      if (is(Structure::RepeatedRows) || is(Structure::RepeatedColumns))
        value = at(repeated(i, picks_rows()), repeated(j, picks_columns()));
      if ((is(Structure::Skew) || is(Structure::SkewBanded)) && j < i && i < square_)
        value = {0 - at(j, i).re, 0 - at(j, i).im};
      if (is(Structure::Circulant) && i > 0) value = at(i - 1, (j + cols_ - 1) % cols_);
      if (is(Structure::Constant)) value = values_.front();
    }
  }

  /// The first line and every third, unless there is no other.
  static bool is_picked(std::size_t line, std::size_t lines) { return lines > 1 && line % 3 == 0; }

  void mirror() {
    for (std::size_t i = 0; is_mirrored() && i < square_; ++i) {
      // What was drawn on the diagonal stays, also if it is imaginary.
      if (Element& own = at(i, i); is_hermitian_) own = {own.re + own.im, 0};
      for (std::size_t j = 0; j < i; ++j)
        at(j, i) = {at(i, j).re, is_hermitian_ ? 0 - at(i, j).im : at(i, j).im};
    }
  }

  void make_diagonal_dominant() {
    for (std::size_t i = 0; i < square_; ++i) {
      double row = 0;
      double col = 0;
      for (std::size_t j = 0; j < cols_; ++j) row += at(i, j).size();
      for (std::size_t j = 0; j < rows_; ++j) col += at(j, i).size();
      at(i, i) = {std::max(row, col) + random_.between(0.25, 0.5), 0};
    }
  }

  /// A symmetric matrix gets the same scales from both sides.
  void scale_lines() {
    if (choices_.mix != Mix::Rows && choices_.mix != Mix::Columns) return;
    std::vector<double> scales(std::max(rows_, cols_));
    for (double& scale : scales) scale = fraction(digits_ / (is_mirrored() ? 6 : 3));
    for (std::size_t e = 0; e < values_.size(); ++e) {
      if (is_mirrored() || choices_.mix == Mix::Rows)
        values_[e] = values_[e].times(scales[e / cols_]);
      if (is_mirrored() || choices_.mix == Mix::Columns)
        values_[e] = values_[e].times(scales[e % cols_]);
    }
  }

  /// The largest part lies above 1/2 and at most at 1, so that `near` puts it just under a
  /// threshold.
  Operand normalised() {
    double largest = 0;
    for (const Element& value : values_)
      largest = std::max({largest, std::abs(value.re), std::abs(value.im)});
    int exponent = 0;
    if (std::frexp(largest, &exponent) == 0.5) --exponent;
    std::vector<double> components;
    components.reserve(order_.components());
    for (const Element& value : values_) {
      components.push_back(std::ldexp(value.re, -exponent));
      if (is_complex(order_.type)) components.push_back(std::ldexp(value.im, -exponent));
    }
    add_strays(components);
    return order_.dense(components);
  }

  /// Few, so that a NaN does not hide what becomes of an infinity, and most results stay finite.
  void add_strays(std::vector<double>& components) {
    const auto put = [&](double value) { components[random_.below(components.size())] = value; };
    const Stray stray = choices_.stray;
    if (stray == Stray::None) return;
    if (stray != Stray::Nan) put(random_.sign() * HUGE_VAL);
    if (stray == Stray::Infinities) put(random_.sign() * HUGE_VAL);
    if (stray == Stray::Nan || stray == Stray::Both) put(std::numeric_limits<double>::quiet_NaN());
  }

  const Order& order_;
  Choices choices_;
  Random& random_;
  std::size_t rows_;
  std::size_t cols_;
  std::size_t square_;
  int digits_;
  int half_range_;
  bool is_hermitian_;
  std::vector<Element> values_;
};

/// The large ones are neighbours, which a type with fewer digits cannot tell apart.
Operand wide_integers(const Order& order) {
  constexpr std::size_t kLargeOnes = 3;
  Array values(order.type, order.extent);
  const std::size_t size = values.components();
  const bool has_signs = order.type != ScalarType::U32 && order.parameters.text("signs") == "mixed";
  const auto sign = [&] { return has_signs ? order.random.sign() : 1; };
  for (std::size_t i = 0; i < size; ++i) {
    const auto magnitude = static_cast<double>(1 + order.random.below(4));
    values.set(i, magnitude * sign());
  }
  // Their sum must fit a signed type, and an unsigned one wraps around.
  const int most = order.type == ScalarType::I32 ? 29 : (order.type == ScalarType::U32 ? 31 : 61);
  const int past = std::min(static_cast<int>(order.parameters.count("past")), most);
  const std::size_t count = std::min(kLargeOnes, size);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t start = i * size / count;
    const std::size_t at = start + order.random.below((i + 1) * size / count - start);
    const std::int64_t magnitude =
        (std::int64_t{1} << past) + std::array{-1, 0, 1}.at(i + kLargeOnes - count);
    values.set(at, Wide(magnitude) * sign());
  }
  return {std::move(values), std::nullopt};
}

}  // namespace composed

std::vector<Generator> composed_generators() {
  return {
      {"composed",
       "random values of at most 1, with a structure and a mix of scales; it is Hermitian where "
       "the operation needs that",
       Generator::Makes::Anything,
       false,
       {Parameter::choice<composed::Structure>(
            "structure",
            "a complex symmetric matrix is not Hermitian; indefinite is Hermitian with zeros on "
            "its "
            "diagonal; clustered has three clusters of eigenvalues or singular values"),
        Parameter::choice<composed::Mix>(
            "mix",
            "rows, columns or elements differ by a third of the type's digits; with far, elements "
            "differ by half its range; one outlier, or the mean, exceeds the rest by half the "
            "digits"),
        Parameter::choice<composed::Parts>("parts",
                                           "in a complex type: which one is zero, or far smaller"),
        Parameter::flag(
            "dominant",
            "a positive diagonal that dominates, which makes a Hermitian matrix definite"),
        Parameter::choice<composed::Stray>(
            "stray", "at random places: one NaN, one infinity, two of them, or one of each")},
       [](const Order& order) { return composed::Composer(order).compose(); }},
      {"wide_integers",
       "small integers, and among them a power of two and its two neighbours",
       Generator::Makes::List,
       true,
       {Parameter::integer("past", "the exponent; at most 29 in i32 and 31 in u32", 53, 2, 61),
        Parameter::choice("signs", "u32 values are always positive", {"mixed", "positive"})},
       composed::wide_integers}};
}

}  // namespace vclcheck
