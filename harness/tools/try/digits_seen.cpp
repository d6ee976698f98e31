#include "harness/tools/try/digits_seen.hpp"

#include <fmt/format.h>

#include "reference/cases/operation.hpp"

namespace vclcheck {

double correct_digits(double rel_error, ScalarType type) {
  const double most = traits_of(type).digits * std::log10(2.0);
  return rel_error < 1 ? std::min(-std::log10(rel_error), most) : 0;
}

std::optional<WorstElement> worst_element_of(const Case& c, const WideMatrix& reference,
                                             const Array& actual) {
  const Shape shape = c.operation->signature(c).result.value();
  return worst_element(reference, actual, shape.extent_of_one(c.parameters));
}

std::string place_text(const WorstElement& worst, const Case& c) {
  const Shape shape = c.operation->signature(c).result.value();
  if (!shape.is_matrix) return fmt::format("element {}", worst.row);
  const bool is_stack = matrices_in(shape.leading_sizes(c.parameters)) > 1;
  return fmt::format("element ({}, {}){}", worst.row, worst.col,
                     is_stack ? fmt::format(" of matrix {}", worst.matrix) : "");
}

std::string scale_text(const WorstElement& worst) {
  switch (worst.scale) {
    case WorstElement::Scale::Itself:
      return "its own size";
    case WorstElement::Scale::Diagonal:
      return "the diagonal, sqrt(x_ii x_jj)";
    case WorstElement::Scale::RowAndColumn:
      return "the largest of its row or column, whichever is smaller";
  }
  throw std::logic_error("unknown scale");
}

}  // namespace vclcheck
