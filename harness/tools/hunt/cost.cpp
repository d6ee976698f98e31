#include "harness/tools/hunt/cost.hpp"

#include "reference/cases/operation.hpp"
#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

constexpr double kMostWork = 2.2e6;
constexpr double kMostElements = 70'000;
constexpr double kMostInALine = 1100;

double cost_of_operand(const Case& c, const Slot& slot, bool is_piecemeal) {
  using Makes = Generator::Makes;
  const Makes makes = generators().at(std::get<Generated>(c.sources.at(slot.name)).generator).makes;
  // A formula's operands are not padded, and only its steps take cubic time.
  if (c.operation->formula && (makes == Makes::List || makes == Makes::Anything)) return 0;
  const Extent extent = slot.shape.extent(c.parameters);
  const auto elements = static_cast<double>(extent.count());
  const double of_elements =
      slot.sparse ? 0 : elements / (is_piecemeal ? kMostInALine : kMostElements);
  if (!extent.is_matrix) return of_elements;
  // Padding makes a thin matrix as costly as a wide one.
  const auto side = static_cast<double>(std::max(extent.rows, extent.cols));
  // A dense matrix is factored, or at least generated, in cubic time.
  const bool is_thin = slot.sparse && (makes == Makes::Sparse || makes == Makes::SparseSquare);
  return std::max({of_elements, side / kMostInALine, is_thin ? 0 : elements * side / kMostWork});
}

}  // namespace

double cost_of(const Case& c) {
  const Signature signature = c.operation->signature(c);
  const Effort effort = c.operation->effort(c);
  double cost = effort.work / kMostWork;
  if (signature.result) {
    const auto elements = static_cast<double>(signature.result->extent(c.parameters).count());
    cost = std::max(cost, elements / kMostElements);
  }
  for (const Slot& slot : signature.operands)
    cost = std::max(cost, cost_of_operand(c, slot, effort.is_piecemeal));
  return cost;
}

}  // namespace vclcheck
