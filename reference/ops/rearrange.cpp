#include <algorithm>

#include "reference/problem.hpp"

// Operations that move elements of a matrix, which must arrive bit for bit.
namespace vclcheck::ops::rearrange {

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
  static Line of(const Parameters& p) {
    if (p.text("part") == "row") return {p.integer("index"), 0, 0, 1};
    return p.text("part") == "column" ? Line{0, p.integer("index"), 1, 0}
                                      : diagonal(p.integer("index"));
  }
  [[nodiscard]] std::size_t element(std::size_t step, std::size_t cols) const {
    const auto s = static_cast<std::int64_t>(step);
    return static_cast<std::size_t>(row + s * row_step) * cols +
           static_cast<std::size_t>(col + s * col_step);
  }
};

const Registration kTranspose([] {
  return Operation{"transpose",
                   "the transpose of a",
                   "bits",
                   number_types(),
                   {},
                   [](const Case& /*c*/) {
                     return Signature{{{"a", Shape::matrix("m", "n")}}, Shape::matrix("n", "m")};
                   },
                   [](Setup& setup) {
                     const Array expected = transposed(setup.send("a"));
                     setup.result(expected.extent, same_bits(expected));
                   },
                   {}};
});

const Registration kExtract([] {
  return Operation{
      "extract",
      "a row, column or diagonal of a",
      "bits",
      number_types(),
      {Parameter::choice("part", "what to take", {"row", "column", "diagonal"}), index_parameter()},
      [](const Case& /*c*/) {
        return Signature{{{"a", Shape::matrix("m", "n")}}, Shape::vector("length")};
      },
      [](Setup& setup) {
        const Array& a = setup.send("a");
        const Line line = Line::of(setup.parameters());
        const Extent extent = Extent::vector(setup.parameters().count("length"));
        setup.result(extent, same_bits(gather(a, extent, [&](auto i, auto) {
                       return line.element(i, a.extent.cols);
                     })));
      },
      [](Case& c) {
        const Line line = Line::of(c.parameters);
        const std::int64_t down = c.parameters.integer("m") - line.row;
        const std::int64_t across = c.parameters.integer("n") - line.col;
        if (line.row < 0 || line.col < 0 || down <= 0 || across <= 0)
          throw CaseError("index", "lies outside the matrix");
        c.parameters.values["length"] =
            std::min(line.row_step == 0 ? across : down, line.col_step == 0 ? down : across);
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
                   [](Setup& setup) {
                     const Array& x = setup.send("x");
                     const std::size_t order = setup.parameters().count("order");
                     const Line line = Line::diagonal(setup.parameters().integer("index"));
                     Array expected(x.type, Extent::matrix(order, order));
                     for (std::size_t i = 0; i < x.components(); ++i)
                       expected.set(line.element(i, order), x[i]);
                     setup.result(expected.extent, same_bits(expected));
                   },
                   [](Case& c) {
                     c.parameters.values["order"] =
                         c.parameters.integer("n") + std::abs(c.parameters.integer("index"));
                   }};
});

}  // namespace vclcheck::ops::rearrange
