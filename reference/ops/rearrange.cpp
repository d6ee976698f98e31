#include <algorithm>

#include "protocol/ops/moves.hpp"
#include "reference/algebra/product_check.hpp"

// Operations that move elements of a matrix, which must arrive bit for bit.
namespace vclcheck::ops::rearrange {

using Part = contract::Extract::Part;

Parameter index_parameter() {
  constexpr auto kLongest = static_cast<double>(kMaxElements);
  return Parameter::integer("index", "counts from 0; diagonals above the main one are positive", 0,
                            -kLongest, kLongest);
}

/// A row, column or diagonal: where it starts, and how each step moves.
struct Line {
  std::int64_t row;
  std::int64_t col;
  std::int64_t row_step;
  std::int64_t col_step;

  static Line diagonal(std::int64_t index) {
    return {std::max<std::int64_t>(-index, 0), std::max<std::int64_t>(index, 0), 1, 1};
  }
  static Line of(const contract::Extract& call) {
    if (call.part == Part::Diagonal) return diagonal(call.index);
    return call.part == Part::Row ? Line{call.index, 0, 0, 1} : Line{0, call.index, 1, 0};
  }
  [[nodiscard]] std::size_t element(std::size_t step, std::size_t cols) const {
    const auto s = static_cast<std::int64_t>(step);
    return static_cast<std::size_t>(row + s * row_step) * cols +
           static_cast<std::size_t>(col + s * col_step);
  }
};

/// Libraries conjugate only while they scale, here by 1 + 0i. That adds 0 times the other part to
/// each part, which may lose the sign of a zero, and is NaN if the other part is not finite.
Check scaled_by_one(const Array& expected) {
  Check check = same_values(widened(expected));
  if (!is_complex(expected.type)) return check;
  check.also_right = [expected](std::size_t i, const Wide& value, const Arithmetic&) {
    return isnan(value) && !isfinite(expected[i ^ 1U]);
  };
  return check;
}

void prepare_transpose(Setup& setup, const contract::Transpose& call) {
  const Array expected = applied({true, call.conjugated}, setup.send(contract::kA));
  const bool is_scaled =
      call.conjugated || (is_complex(setup.type()) && setup.habits().transposes_by_scaling);
  setup.result(expected.extent, is_scaled ? scaled_by_one(expected) : same_bits(expected));
}

void prepare_extraction(Setup& setup, const contract::Extract& call) {
  const Array& a = setup.send(contract::kA);
  const Line line = Line::of(call);
  const Extent extent = Extent::vector(setup.parameters().count("length"));
  setup.result(
      extent,
      same_bits(gather(a, extent, [&](auto i, auto) { return line.element(i, a.extent.cols); })));
}

void prepare_diagonal(Setup& setup, const contract::Diagonal& call) {
  const Array& x = setup.send(contract::kX);
  const std::size_t order = setup.parameters().count("order");
  const Line line = Line::diagonal(call.index);
  Array expected(x.type, Extent::matrix(order, order));
  for (std::size_t i = 0; i < x.components(); ++i) expected.set(line.element(i, order), x[i]);
  setup.result(expected.extent, same_bits(expected));
}

const Registration kTranspose([] {
  return Operation{"transpose",
                   "the transpose of a",
                   "bits",
                   with_complex(number_types()),
                   {Parameter::flag("conj_a", "conjugate it too")},
                   [](const Case& /*c*/) {
                     return Signature{{{"a", Shape::matrix("m", "n")}}, Shape::matrix("n", "m")};
                   },
                   prepare_transpose};
});

const Registration kExtract([] {
  return Operation{
      "extract",
      "a row, column or diagonal of a",
      "bits",
      number_types(),
      {Parameter::choice<Part>("part", "what to take"), index_parameter()},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("m", "n")}}, Shape::vector("length")};
      },
      prepare_extraction,
      [](Case& c) {
        const Line line = Line::of(contract::read<contract::Extract>(c.parameters));
        const std::int64_t down = c.parameters.integer("m") - line.row;
        const std::int64_t across = c.parameters.integer("n") - line.col;
        if (line.row < 0 || line.col < 0 || down <= 0 || across <= 0)
          throw CaseError("index", "lies outside the matrix");
        derive(c, "length",
               std::min(line.row_step == 0 ? across : down, line.col_step == 0 ? down : across));
      }};
});

const Registration kDiagonal([] {
  return Operation{"diagonal",
                   "the square matrix with x on a diagonal, and zeros elsewhere",
                   "bits",
                   number_types(),
                   {index_parameter()},
                   [](const Case& /*c*/) {
                     return Signature{{{"x", Shape::vector("n")}}, Shape::matrix("order", "order")};
                   },
                   prepare_diagonal,
                   [](Case& c) {
                     derive(c, "order",
                            c.parameters.integer("n") + std::abs(c.parameters.integer("index")));
                   }};
});

}  // namespace vclcheck::ops::rearrange
