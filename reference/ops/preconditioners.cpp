#include <fmt/format.h>

#include "reference/algebra/preconditioner.hpp"
#include "reference/algebra/product.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/problem.hpp"

// A solver corrects the faults of its preconditioner, so these look at the preconditioner alone.
namespace vclcheck::ops::preconditioners {

using contract::Coarsen, contract::kA, contract::kResult, contract::kY;

/// The largest |y_i| / a_ii.
Wide largest_over_diagonal(const Pattern& pattern, const Array& entries, const Array& y) {
  Wide largest = 0;
  for (std::size_t i = 0; i < pattern.extent.rows; ++i) {
    for (std::size_t e = pattern.starts[i]; e < pattern.starts[i + 1]; ++e) {
      if (pattern.columns[e] == i) largest = std::max<Wide>(largest, abs(y[i] / entries[e]));
    }
  }
  return largest;
}

// A diagonal M costs the roundoffs of a norm and of a divide. Otherwise let s < 1 be the largest
// share of a row's other entries. No factor of a then has a norm over twice that of a, nor its
// inverse one over 1 / ((1 - s) min a_ii) (Varah), and each entry is a sum over one row. The
// constant is not proved. Scaling its rows does not change an ILU, so there each has its own a_ii.
void prepare_precondition(Setup& setup, const contract::Precondition& call) {
  const Operand& a = setup.send_sparse(kA, contract::kSparseA);
  const Array& y = setup.send(kY);
  const SparseTraits traits(a);
  contract::Precondition amended = call;
  amended.levels = traits.levels;
  setup.amend(amended);
  const Preconditioner kind = call.preconditioner;
  const bool is_diagonal = kind <= Preconditioner::RowL2 && kind != Preconditioner::Ilu0;
  std::string doubt = doubt_about(kind, traits);
  if (!is_diagonal && !(traits.off_diagonal_share < 1 && traits.least_diagonal > 0))
    doubt = "the bound is for a strictly dominant positive diagonal";
  for (const Array* values : {&a.values, &y}) {
    if (doubt.empty()) doubt = doubt_about_range(*values);
  }
  const auto inverse = doubt.empty() ? inverse_of<Wide>(kind, a) : nullptr;
  if (!inverse && doubt.empty()) doubt = "the preconditioner is singular";

  WideMatrix z = widened(y);
  if (inverse) {
    const std::vector<Wide> solved = inverse({z.data().begin(), z.data().end()});
    std::copy(solved.begin(), solved.end(), z.data().begin());
  }
  const bool fills_in = kind == Preconditioner::Ilut || kind == Preconditioner::DynamicSpai;
  const double limit = 16 + static_cast<double>(fills_in ? call.n : longest_row(*a.pattern));
  const bool is_scaled =
      kind == Preconditioner::ChowPatelIlu || kind == Preconditioner::ChowPatelIcc;
  const bool is_ilu = kind == Preconditioner::Ilu0 || kind == Preconditioner::BlockIlu;
  const Wide size =
      (is_ilu ? largest_over_diagonal(*a.pattern, a.values, y)
              : largest_finite(widened(y)) * (is_scaled ? traits.largest_diagonal : Wide(1)) /
                    traits.least_diagonal) /
      (1 - traits.off_diagonal_share);
  Check check = is_diagonal || !inverse
                    ? within_roundoffs(std::move(z), y.type, Limit::of(limit))
                    : within(std::move(z), limit, format_of(y.type).roundoff * size);
  check.inconclusive = doubt;
  setup.result(y.extent, std::move(check));
}

/// Holds the device's roots and aggregates against their definition. Throws MalformedOutput.
class Aggregation {
 public:
  Aggregation(const Pattern& graph, const Outputs& outputs)
      : graph_(graph),
        kinds_(outputs.at(Coarsen::kRoots)),
        aggregates_(outputs.at(Coarsen::kAggregates)) {
    for (std::size_t i = 0; i < graph.extent.rows; ++i) {
      require(kinds_[i] == 1 || kinds_[i] == 2, i, "is undecided");
      if (kinds_[i] == 1) require(of(i) == roots_++, i, "is a root with the wrong number");
    }
    std::vector<bool> is_beside_a_root(graph.extent.rows);
    for (std::size_t i = 0; i < graph.extent.rows; ++i) {
      is_beside_a_root[i] = any_neighbour(i, [&](auto j) { return kinds_[j] == 1; });
      require(!any_neighbour(i, [&](auto j) { return kinds_[j] == 1 && of(j) != of(i); }), i,
              "lies beside another aggregate's root");
    }
    for (std::size_t i = 0; i < graph.extent.rows; ++i) {
      require(any_neighbour(i, [&](auto j) { return is_beside_a_root[j] && of(j) == of(i); }), i,
              "is over two edges from its root");
    }
  }

  [[nodiscard]] std::size_t of(std::size_t point) const {
    return aggregates_.get<std::uint32_t>(point);
  }

 private:
  static void require(bool holds, std::size_t point, const char* otherwise) {
    if (!holds) throw MalformedOutput(fmt::format("point {} {}", point, otherwise));
  }

  /// The diagonal makes each point its own neighbour.
  template <typename Predicate>
  [[nodiscard]] bool any_neighbour(std::size_t point, Predicate holds) const {
    return std::any_of(graph_.columns.begin() + graph_.starts[point],
                       graph_.columns.begin() + graph_.starts[point + 1], holds);
  }

  const Pattern& graph_;
  const Array& kinds_;
  const Array& aggregates_;
  std::size_t roots_ = 0;
};

// Any valid aggregation will do. For the device's, each element of P y is a sum over one row, whose
// weights add up to at most 1 + s, with s as above.
void prepare_coarsening(Setup& setup, const Coarsen& call) {
  const Operand& a = setup.send_sparse(kA, contract::kSparseA);
  const Array& y = setup.send(kY);
  setup.plain_output(Coarsen::kRoots, call.n, ScalarType::U32);
  setup.plain_output(Coarsen::kAggregates, call.n, ScalarType::U32);
  const SparseTraits traits(a);
  const bool is_graph = traits.has_symmetric_pattern && isfinite(traits.off_diagonal_share);
  const Wide size = largest_finite(widened(y)) *
                    (call.smoothed && is_graph ? 1 + traits.off_diagonal_share : Wide(1));
  Check check = within(zeros(call.n, 1), 16 + static_cast<double>(longest_row(*a.pattern)),
                       format_of(y.type).roundoff * size);
  check.name = "(result - P y)";
  check.derived_from = y.type;
  check.scale = [size](std::size_t) { return size; };
  check.inconclusive =
      is_graph ? doubt_about_range(y) : "aggregation needs a symmetric pattern and a full diagonal";
  if (check.inconclusive.empty()) check.inconclusive = doubt_about_range(a.values);
  check.derive = [matrix = setup.shared(kA), coarse = setup.shared_input(kY), call,
                  is_graph](const Outputs& outputs) {
    WideMatrix spread = zeros(call.n, 1);
    if (!is_graph) return as_doubles(spread);
    const Aggregation aggregation(*matrix->pattern, outputs);
    for (std::size_t i = 0; i < call.n; ++i) spread(i, 0) = (*coarse)[aggregation.of(i)];
    const WideMatrix product = sparse_product(*matrix, spread).value;
    for (std::size_t i = 0; call.smoothed && i < call.n; ++i)
      spread(i, 0) -= contract::Preconditioning::kDamping * product(i, 0) / entry_of(*matrix, i, i);
    return as_doubles(widened(outputs.at(kResult)) - spread);
  };
  setup.result(y.extent, std::move(check));
}

std::vector<Slot> system_operands() {
  return {{kA, Shape::matrix("n", "n"), Needs::Finite, true},
          {kY, Shape::vector("n"), Needs::Finite}};
}

const Registration kPrecondition([] {
  std::vector<Parameter> parameters = preconditioner_parameters();
  parameters[0].choices = {parameters[0].choices.begin() + 1,
                           parameters[0].choices.begin() + static_cast<int>(Preconditioner::Fspai)};
  parameters[0].fallback = parameters[0].choices.front();
  parameters.push_back(
      Parameter::choice("format", "how a is stored for a diagonal preconditioner", {"csr", "coo"}));
  return Operation{"precondition",
                   "the solution of M z = y, for a preconditioner M of sparse a",
                   "16 roundoffs and one for each entry of the longest row: of each element if M "
                   "is diagonal, and else of a bound on the largest",
                   real_types(),
                   parameters,
                   [](const Case& /*c*/) {
                     return Signature{system_operands(), Shape::vector("n")};
                   },
                   prepare_precondition,
                   refine_preconditioner}
      .with_effort(effort_with_preconditioner);
});

const Registration kCoarsen(
    [] {
      return Operation{
          "coarsen",
          "one level of aggregation multigrid for sparse a, and the leading elements of y "
          "interpolated from it",
          "any valid aggregates; 16 roundoffs and one for each entry of the longest row",
          real_types(),
          {Parameter::flag("smoothed", "one damped Jacobi sweep on the interpolation")},
          [](const Case& /*c*/) {
            return Signature{system_operands(), std::nullopt};
          },
          prepare_coarsening,
          [](Case& c) { require_size(c, "n", 1, kMaxSparseOrder); }};
    },
    {Coarsen::kRoots, Coarsen::kAggregates});

}  // namespace vclcheck::ops::preconditioners
