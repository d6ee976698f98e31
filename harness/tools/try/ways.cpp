#include "harness/tools/try/ways.hpp"

#include "harness/base/console.hpp"
#include "harness/base/interruptible.hpp"
#include "reference/algebra/conditioning.hpp"
#include "reference/algebra/definite.hpp"
#include "reference/algebra/sparse_traits.hpp"
#include "reference/cases/symmetry.hpp"
#include "reference/problem.hpp"

namespace vclcheck {
namespace {

/// Above this order, a sparse matrix stays sparse.
constexpr std::size_t kLargestDensified = 2000;

bool inverts(const Case& c) {
  return !c.operation->formula && (c.operation->name == "inverse" || c.operation->name == "solve");
}

Case with_settings(Case c, const Parameters& settings) {
  c.parameters.values.insert(settings.values.begin(), settings.values.end());
  return c;
}

/// The first method that converges on the host, or else the last.
Way iterative_way(const FileCase& given, ScalarType type) {
  Case sparse = given.written();
  sparse.operation = &operation_named("iterative");
  sparse.parameters.values.emplace("iterations", std::int64_t{10000});
  static_cast<void>(given.named(sparse, type));  // Refuses what is not square.
  std::vector<std::pair<std::string, std::string>> methods{
      {"bicgstab", "jacobi"}, {"gmres", "ilu0"}, {"gmres", "none"}};
  if (const SparseTraits traits(*given.first().load());
      traits.is_symmetric() && traits.least_diagonal > 0)
    methods.insert(methods.begin(), {"cg", "jacobi"});
  Case c;
  for (const auto& [method, preconditioner] : methods) {
    c = with_settings(sparse, {{{"method", method}, {"preconditioner", preconditioner}}});
    if (sparse.parameters.has("method") ||
        interruptibly("trying " + method + " on the host", [tried = given.named(c, type).content] {
          return prepare(tried, 1).checks.front().inconclusive.empty();
        }))
      break;
  }
  const std::string name =
      fmt::format("{}, {}", c.parameters.text("method"), c.parameters.text("preconditioner"));
  say("order {} with {} entries, so it is solved iteratively ({}). The solver stops at a relative\n"
      "residual of 1e-4 in f32 and 1e-10 in f64, which limits the digits; --set residual=R changes "
      "that.\n",
      given.first().extent.rows, given.first().load()->values.extent.count(), name);
  return {name, c};
}

std::optional<Way> cholesky_way(const FileCase& given, ScalarType type) {
  const Case c = given.named(given.written(), type).content;
  const Array a = make_inputs(c, 0).at(contract::kA).values;
  const Asymmetry found = asymmetry_of(a);
  if (found.size > 0) {
    if (found.is_from_rounding()) say("Cholesky is not tried: the matrix {}\n", found.text(a));
    return std::nullopt;
  }
  Way way{"Cholesky", with_settings(given.written(), {{{"method", std::string("cholesky")}}})};
  try {
    static_cast<void>(given.named(way.written, type));
  } catch (const CaseError&) {  // It is too large, or complex.
    return std::nullopt;
  }
  const std::size_t batch = a.extent.rows / a.extent.cols;
  for (std::size_t matrix = 0; matrix < batch; ++matrix) {
    if (definiteness(matrix_of(a, matrix, batch), 16) != Definite::No) return way;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Way> ways_to_try(const FileCase& given, ScalarType type) {
  Case c = given.written();
  const Literal& a = given.first();
  if (a.load()->pattern && a.extent.rows > kLargestDensified && !is_complex(type) &&
      !c.operation->formula) {
    if (c.operation->name == "solve" && c.has(contract::kY)) return {iterative_way(given, type)};
    if (c.operation->name == "gemv" && c.parameters.values.empty())
      c.operation = &operation_named("spmv");
  }
  std::vector<Way> ways{{"", c}};
  if (!inverts(c) || c.parameters.has("method") || a.extent.count() == 0) return ways;
  if (std::optional<Way> cholesky = cholesky_way(given, type)) ways.push_back(std::move(*cholesky));
  return ways;
}

void describe_conditioning(const Case& c, const std::vector<BoundTarget>& targets) {
  if (!inverts(c) || is_complex(c.type)) return;
  const std::size_t order = c.parameters.count("n");
  if (c.parameters.has("batch") && c.parameters.count("batch") > 1)
    return say("a stack of {} matrices of order {}, counted from 0\n", c.parameters.count("batch"),
               order);
  const Conditioning found = conditioning_of(make_inputs(c, 0).at(contract::kA).values);
  say("order {}, condition number {} (1-norm)\n", order,
      std::isfinite(found.number) ? fmt::format("{:.3g}", found.number)
                                  : "infinite: the matrix is singular");
  if (!std::isfinite(found.number)) return;
  std::set<std::string> without_pivoting;
  for (const BoundTarget& target : targets) {
    if (!target.library.habits.pivots) without_pivoting.insert(library_title(target.library.name));
  }
  for (const std::string& library : without_pivoting) {
    if (found.pivoting_note.empty()) {
      say("{}'s own LU, which does not pivot, is safe for this matrix.\n", library);
    } else {
      say("Warning: {}. {}'s own LU does not pivot; the figures below are with the rows "
          "reordered on the host.\n",
          found.pivoting_note, library);
    }
  }
}

Case one_matrix_of(const Case& c, std::size_t matrix) {
  const std::size_t batch = c.parameters.count("batch");
  Case one = c;
  one.parameters.values.erase("batch");
  for (const Slot& slot : c.operation->signature(c).operands) {
    const auto& literal = std::get<Literal>(c.sources.at(slot.name));
    if (literal.extent.rows != slot.shape.extent(c.parameters).rows)
      continue;  // One stands for all.
    const std::shared_ptr<const Operand> all = literal.load();
    one.sources[slot.name] =
        Literal::holding({all->pattern ? matrix_of(densified(*all), matrix, batch)
                                       : matrix_of(all->values, matrix, batch),
                          std::nullopt});
  }
  return one;
}

}  // namespace vclcheck
