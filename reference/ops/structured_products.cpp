#include "protocol/ops/products.hpp"
#include "reference/algebra/product_check.hpp"

// Products with a symmetric, Hermitian or triangular matrix, and rank-k updates. The half that must
// not be read holds other values, and the half that must not be written is checked.
namespace vclcheck::ops::structured_products {

using contract::Half, contract::kA, contract::kB, contract::kResult, contract::kX, contract::Side;

bool is_in(Half half, std::size_t row, std::size_t col) {
  return half == Half::Lower ? row >= col : row <= col;
}

Array mirrored(Array a, Half half, bool hermitian) {
  const std::size_t n = a.extent.rows;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const WideScalar stored = WideScalar::at(a, j * n + i);
      if (!is_in(half, i, j)) set_element(a, i * n + j, hermitian ? stored.conjugate() : stored);
      if (i == j && hermitian) set_element(a, i * n + j, {stored.re});
    }
  }
  return a;
}

Formula on_side(Side side, const Scalar& alpha, Array special, Array other) {
  if (side == Side::Right) std::swap(special, other);
  return {{{alpha, std::move(special), std::move(other)}}};
}

/// A square `a`, with `b` (m x n) if the case has it, and else `x`.
Signature square_times_other(const Case& c) {
  if (!c.has(kB))
    return {{{kA, Shape::matrix("n", "n")}, {kX, Shape::vector("n")}}, Shape::vector("n")};
  const char* order = c.parameters.text("side") == "left" ? "m" : "n";
  return {{{kA, Shape::matrix(order, order)}, {kB, Shape::matrix("m", "n")}},
          Shape::matrix("m", "n")};
}

void refuse_a_side_for_vectors(Case& c) {
  if (!c.has(kB) && c.parameters.text("side") != "left")
    throw CaseError("side", "a vector stands to the right of the matrix; give b in place of x");
}

Parameter side_parameter() {
  return Parameter::choice<Side>("side", "on which a stands");
}

template <typename Contract, bool Hermitian>
void prepare_symmetric(Setup& setup, const Contract& call) {
  const Array& a = setup.send(kA);
  const Array& other = setup.send(call.on_matrix ? kB : kX);
  const char* old = call.on_matrix ? "c" : "y";
  Formula formula = on_side(call.side, call.alpha, mirrored(a, call.half, Hermitian), other);
  formula.beta = call.beta;
  const auto c = formula.c = setup.has(old) ? setup.shared_input(old) : nullptr;
  if (call.on_matrix) setup.count_flops(2, a.extent.rows, other.extent.rows, other.extent.cols);
  Check check = product_check(setup, std::move(formula));
  if (!c) return setup.result(other.extent, std::move(check), Poison::Finite);
  setup.update(kResult, *c, std::move(check));
}

template <typename Contract, bool Hermitian>
Operation symmetric_product() {
  const std::string kind = Hermitian ? "Hermitian" : "symmetric";
  return {Contract::kName,
          "alpha S b + beta c, or alpha S x + beta y, where S is " + kind + " and one half of a",
          "sum",
          Hermitian ? with_complex({}) : with_complex(),
          {Parameter::scalar("alpha", "factor of the product", 1),
           Parameter::scalar("beta", "factor of c or y", 0),
           Parameter::choice<Half>("triangle", "the half of a that is read"), side_parameter()},
          [](const Case& c) {
            Signature signature = square_times_other(c);
            const char* old = c.has(kB) ? "c" : "y";
            signature.in_place = c.has(old) || c.parameters.scalar("beta") != 0.0;
            if (signature.in_place) signature.operands.push_back({old, *signature.result});
            return signature;
          },
          prepare_symmetric<Contract, Hermitian>,
          refuse_a_side_for_vectors};
}

const Registration kSymm(symmetric_product<contract::Symm, false>);
const Registration kHemm(symmetric_product<contract::Hemm, true>);

template <typename Contract, bool Hermitian>
void prepare_update(Setup& setup, const Contract& call) {
  const contract::Transposition op{call.transposed, Hermitian};
  const contract::Transposition turn{true, Hermitian};
  const Array a = applied(op, setup.send(kA));
  const Array b = call.two_factors ? applied(op, setup.send(kB)) : a;
  const std::size_t n = a.extent.rows;
  Array old =
      setup.has("c") ? setup.input("c") : poisoned(a.type, Extent::matrix(n, n), Poison::Finite);
  for (std::size_t i = 0; Hermitian && i < n; ++i)
    set_element(old, i * n + i, {WideScalar::at(old, i * n + i).re});

  Formula formula{
      {{call.alpha, a, applied(turn, b)}}, call.beta, std::make_shared<const Array>(old)};
  if (call.two_factors)
    formula.products.push_back(
        {Hermitian ? std::conj(call.alpha) : call.alpha, b, applied(turn, a)});
  formula.is_computed = [half = call.half](auto i, auto j) { return is_in(half, i, j); };
  setup.count_flops(call.two_factors ? 2 : 1, n, n, a.extent.cols);
  Check check = product_check(setup, std::move(formula));
  // The old values of the other half are no part of the result's digits.
  Wide largest = 0;
  const std::size_t parts = components_in(a.type);
  for (std::size_t i = 0; i < old.components(); ++i) {
    const Wide size = abs(check.reference.data()[i]);
    if (is_in(call.half, i / parts / n, i / parts % n) && isfinite(size))
      largest = std::max(largest, size);
  }
  if (largest > 0) check.scale = [largest](std::size_t) { return largest; };
  setup.update(kResult, std::move(old), std::move(check));
}

template <typename Contract, bool Hermitian>
Operation rank_update() {
  return {Contract::kName,
          Hermitian ? "one half of alpha A A^H + beta c, or of alpha A B^H + conj(alpha) B A^H + "
                      "beta c, with A = op(a) and B = op(b) of size n x k"
                    : "one half of alpha A A^T + beta c, or of alpha A B^T + alpha B A^T + beta c, "
                      "with A = op(a) and B = op(b) of size n x k",
          "sum",
          Hermitian ? with_complex({}) : with_complex(),
          {Parameter::scalar("alpha", "factor of the product", 1),
           Parameter::scalar("beta", "factor of c", 0),
           Parameter::choice<Half>("triangle", "the half that is written"),
           Parameter::flag("trans_a", Hermitian ? "use the conjugate transposes of a and b"
                                                : "use the transposes of a and b")
               .as(Parameter::Role::Choice)},
          [](const Case& c) {
            const Shape factor = Shape::matrix("n", "k", c.parameters.flag("trans_a"));
            Signature signature{{{kA, factor}}, Shape::matrix("n", "n")};
            if (c.has(kB)) signature.operands.push_back({kB, factor});
            signature.in_place = c.has("c") || c.parameters.scalar("beta") != 0.0;
            if (signature.in_place) signature.operands.push_back({"c", *signature.result});
            return signature;
          },
          prepare_update<Contract, Hermitian>,
          [](Case& c) {
            if (Hermitian) require_real(c, "beta");
            if (Hermitian && !c.has(kB)) require_real(c, "alpha");
          }};
}

const Registration kSyrk(rank_update<contract::Syrk, false>);
const Registration kHerk(rank_update<contract::Herk, true>);

void prepare_triangular(Setup& setup, const contract::Trmm& call) {
  const Array t = triangle_of(applied(call.op_a, setup.send(kA)), call.triangle);
  const Array& other = setup.input(call.on_matrix ? kB : kX);
  if (call.on_matrix) setup.count_flops(1, t.extent.rows, other.extent.rows, other.extent.cols);
  setup.update(kResult, other, product_check(setup, on_side(call.side, call.alpha, t, other)));
}

const Registration kTrmm([] {
  return Operation{
      "trmm",
      "alpha T b or T x, where T is a triangle of op(a)",
      "sum",
      with_complex(),
      {Parameter::choice<contract::Triangle>("triangle", "the part of op(a) that is used"),
       transpose_parameter("a"), conjugate_parameter("a"), side_parameter(),
       Parameter::scalar("alpha", "factor of the product with b", 1)},
      [](const Case& c) {
        // Whether the zeros of a triangle meet an infinity is up to the library.
        Signature signature = square_times_other(c);
        signature.operands.back().needs = Needs::Finite;
        signature.in_place = true;
        return signature;
      },
      prepare_triangular,
      [](Case& c) {
        refuse_a_side_for_vectors(c);
        if (!c.has(kB) && c.parameters.scalar("alpha") != 1.0)
          throw CaseError("alpha", "goes only with a matrix b");
      }};
});

}  // namespace vclcheck::ops::structured_products
