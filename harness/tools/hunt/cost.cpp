#include "harness/tools/hunt/cost.hpp"

#include "harness/base/text.hpp"
#include "protocol/ops/moves.hpp"
#include "reference/formula/lowering.hpp"
#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

double work_of_formula(const Case& c) {
  constexpr std::size_t kPerElement = 4;
  const contract::Formula call = formula::lowered(*c.operation->formula, c.parameters);
  double work = 0;
  for (const formula::Step& step : call.steps) {
    const bool is_cubic =
        step.function == formula::Function::Product || step.function == formula::Function::Solve;
    const std::size_t each =
        is_cubic ? call.steps[step.of[0]].cols * (step.function == formula::Function::Solve ? 8 : 1)
                 : 0;
    work += static_cast<double>(step.count()) * static_cast<double>(kPerElement + each);
  }
  return work * static_cast<double>(call.entries);
}

/// A sparse approximate inverse solves a dense problem for each row, as large as that row is
/// long.
double work_of_preconditioner(const Case& c) {
  if (!c.parameters.has("preconditioner") ||
      c.parameters.text("preconditioner").find("spai") == std::string::npos)
    return 0;
  const Parameters& given = std::get<Generated>(c.sources.at("a")).parameters;
  const std::size_t n = c.parameters.count("n");
  const auto length =
      static_cast<double>(given.has("per_row") ? std::min(given.count("per_row"), n) : 1);
  return static_cast<double>(n) * length * length * length;
}

}  // namespace

// Square matrices are factored, or at least generated, in cubic time.
double cost_of(const Case& c) {
  using Makes = Generator::Makes;
  const Signature signature = c.operation->signature(c);
  constexpr double kMostWork = 2.2e6;
  constexpr double kMostElements = 70'000;
  const auto size_of = [&](const char* name) {
    return c.parameters.has(name) ? std::max(static_cast<double>(c.parameters.count(name)), 1.0)
                                  : 1.0;
  };
  // These take a transfer or a launch for each element.
  const bool is_piecemeal = c.operation->name == contract::Traverse::kName ||
                            (c.parameters.has("one_by_one") && c.parameters.flag("one_by_one"));
  double work = c.operation->formula
                    ? work_of_formula(c)
                    : size_of("m") * size_of("n") * size_of("k") * size_of("batch");
  // A transform whose length is no power of two may be summed term by term.
  if (contains(std::array<std::string_view, 2>{"fft", "convolve"}, c.operation->name) &&
      std::exp2(std::ilogb(size_of("n"))) != size_of("n"))
    work *= size_of("n");
  // On a host it starts its threads so often that more of them than cores take minutes.
  if (c.operation->name == "convolve" && c.parameters.has("threads"))
    work *= size_of("n") * size_of("threads") * size_of("threads");
  double cost =
      signature.result
          ? static_cast<double>(signature.result->extent(c.parameters).count()) / kMostElements
          : 0;
  for (const Slot& slot : signature.operands) {
    const Extent extent = slot.shape.extent(c.parameters);
    const auto elements = static_cast<double>(extent.count());
    // Padding makes a thin matrix as costly as a wide one.
    const Makes makes =
        generators().at(std::get<Generated>(c.sources.at(slot.name)).generator).makes;
    // A formula's operands are not padded, and only its steps take cubic time.
    if (c.operation->formula && (makes == Makes::List || makes == Makes::Anything)) continue;
    if (extent.is_matrix)
      cost = std::max(cost, static_cast<double>(std::max(extent.rows, extent.cols)) / 1100);
    if (!slot.sparse) cost = std::max(cost, elements / (is_piecemeal ? 1100 : kMostElements));
    const bool is_thin = slot.sparse && (makes == Makes::Sparse || makes == Makes::SparseSquare);
    if (extent.is_matrix && !is_thin)
      work = std::max(work, elements * static_cast<double>(std::max(extent.rows, extent.cols)));
  }
  return std::max({cost, work / kMostWork, work_of_preconditioner(c) / kMostWork});
}

}  // namespace vclcheck
