#include "reference/algebra/product_check.hpp"
#include "reference/algebra/systems.hpp"
#include "reference/problem.hpp"

// It is judged as the dense solve with the same triangle.
namespace vclcheck::ops::sparse_triangular {

void prepare(Setup& setup, const contract::SparseTriangularSolve& call) {
  const Array a = densified(setup.send_sparse(contract::kA, contract::kSparseA));
  const Array& y = setup.input(contract::kY);
  const Array t = triangle_of(applied({call.transposed, false}, a), call.triangle);
  setup.update(contract::kResult, y, triangular_check(t, contract::is_lower(call.triangle), y));
}

const Registration kRegistration([] {
  return Operation{
      "sparse_triangular_solve",
      "the solution of T z = y, where T is a triangle of sparse op(a), up to order 4096",
      "residual",
      real_types(),
      {Parameter::choice<contract::Triangle>("triangle", "the part of op(a) that is used"),
       transpose_parameter("a")},
      [](const Case& /*c*/) {
        Signature signature = linear_system_signature({});
        signature.operands.front().sparse = true;
        return signature;
      },
      prepare,
      [](Case& c) { require_size(c, "n", 1, 4096); }};
});

}  // namespace vclcheck::ops::sparse_triangular
