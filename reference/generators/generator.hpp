#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reference/cases/operation.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {

/// What a generator is asked for: one matrix or vector.
struct Order {
  Extent extent;
  ScalarType type;
  const Parameters& parameters;
  Random& random;
  const Array* first_operand;
  bool is_symmetric = false;  ///< The operation needs that, or a Hermitian matrix.

  [[nodiscard]] std::size_t components() const { return extent.count() * components_in(type); }
  [[nodiscard]] Operand dense(const std::vector<double>& values) const {
    Array array = array_of(type, extent, values);
    const bool vanished =
        all_zero(array) && std::any_of(values.begin(), values.end(), [](auto v) { return v != 0; });
    return {std::move(array), std::nullopt, vanished};
  }
};

struct Generator {
  /// `List` fills any shape, and `Anything` also makes it symmetric where that is needed. The
  /// others make real matrices, which get phases in a complex type.
  enum class Makes { List, Anything, Matrix, Square, Symmetric, Sparse, SparseSquare };

  std::string name;
  std::string summary;
  Makes makes;
  bool makes_integers;  ///< Whether it serves the integer types.
  std::vector<Parameter> parameters;
  std::function<Operand(const Order&)> make;

  [[nodiscard]] bool fills_any_shape() const {
    return makes == Makes::List || makes == Makes::Anything;
  }
};

std::vector<Generator> list_generators();
std::vector<Generator> row_generators();
std::vector<Generator> matrix_generators();
std::vector<Generator> named_generators();
std::vector<Generator> sparse_generators();
std::vector<Generator> composed_generators();

/// A real matrix between two diagonal matrices of random phases, which keeps its singular values
/// and the sizes of its elements. A symmetric one becomes Hermitian.
Array with_phases(const Array& real, ScalarType type, bool hermitian, Random& random);

/// Whether a sparse generator is asked for a row with no zero.
bool has_full_row(const Generated& source);

const std::map<std::string, Generator>& generators();

/// `scale` and `near`, which every generator takes.
const std::vector<Parameter>& scaling_parameters();

/// Adds the defaults, and throws CaseError unless the generator can fill the slot.
void resolve_generator(Generated& source, const Slot& slot, const Case& c, bool is_first);

/// The values depend on the seed, the slot's name and size, the type and the generator's table.
Operand generate(const Generated& source, const Slot& slot, const Case& c, std::uint64_t seed,
                 const Array* first_operand);

}  // namespace vclcheck
