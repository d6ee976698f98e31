#include "protocol/ops/products.hpp"

#include "protocol/ops/reductions.hpp"
#include "reference/algebra/product_check.hpp"
#include "reference/cases/operand_types.hpp"

// Products of general matrices and vectors.
namespace vclcheck::ops::products {

using contract::kA, contract::kResult, contract::kX, contract::kY;

/// `old` names the operand that holds the result's old values, if the case has it. Where there
/// is a beta, the poison is finite: NaN would hide every other fault of a library that reads the
/// old values whatever beta is, and cases of their own show that.
void expect_product(Setup& setup, Formula formula, Extent extent, const char* old, Poison poison) {
  const auto c = formula.c = setup.has(old) ? setup.shared_input(old) : nullptr;
  Check check = product_check(setup, std::move(formula));
  if (!c) return setup.result(extent, std::move(check), poison);
  setup.update(kResult, *c, std::move(check));
}

Formula formula_of(const Scalar& alpha, Array a, Array b, const Scalar& beta = 0) {
  Formula formula{{}, beta};
  formula.products.push_back({alpha, std::move(a), std::move(b)});
  return formula;
}

/// Adds the operand with the result's old values, which a beta other than zero needs.
Signature with_old_result(Signature signature, const Case& c, const char* old) {
  signature.in_place = c.has(old) || c.parameters.scalar("beta") != 0.0;
  if (signature.in_place) signature.operands.push_back({old, *signature.result});
  return signature;
}

Parameter alpha_parameter() {
  return Parameter::scalar("alpha", "factor of the product", 1);
}

Signature shapes_of_gemm(const Case& c) {
  const auto call = contract::read<contract::Gemm>(c.parameters);
  const auto matrix = [](const char* rows, const char* cols, bool transposed = false) {
    Shape shape = Shape::matrix(rows, cols, transposed);
    shape.leading = {"batch"};
    return shape;
  };
  if (call.same_buffer) {
    const char* depth = call.op_a.transposed != call.op_b.transposed ? "k" : "n";
    return with_old_result({{{kA, matrix("n", depth, call.op_a.transposed)}}, matrix("n", "n")}, c,
                           "c");
  }
  return with_old_result({{{kA, matrix("m", "k", call.op_a.transposed)},
                           {contract::kB, matrix("k", "n", call.op_b.transposed)}},
                          matrix("m", "n")},
                         c, "c");
}

/// The old values have the result's type.
Signature gemm_signature(const Case& c) {
  Signature signature = shapes_of_gemm(c);
  signature.result_type = own_type(c, kResult);
  for (Slot& slot : signature.operands)
    slot.type = slot.name == "c" ? signature.result_type : own_type(c, slot.name);
  return signature;
}

Formula formula_of_gemm(Setup& setup, const contract::Gemm& call) {
  const Array& a = setup.send(kA);
  const Array& b = call.same_buffer ? a : setup.send(contract::kB);
  Formula formula = formula_of(call.alpha, applied(call.op_a, a, call.batch),
                               applied(call.op_b, b, call.batch), call.beta);
  formula.batch = call.batch;
  setup.count_flops(2, call.batch * call.m, call.k, call.n);
  return formula;
}

void prepare_gemm(Setup& setup, const contract::Gemm& call) {
  expect_product(setup, formula_of_gemm(setup, call), Extent::matrix(call.batch * call.m, call.n),
                 "c", Poison::Finite);
}

bool is_mixed(const Case& c) {
  return size_of(c.type) == 1 || mixes_types(c) || c.parameters.scalar("scale_a") != 1.0 ||
         c.parameters.scalar("scale_b") != 1.0;
}

void prepare_mixed_gemm(Setup& setup, const contract::MixedGemm& call) {
  Formula formula = formula_of_gemm(setup, call);
  formula.products[0].alpha *= call.scale_a * call.scale_b;
  expect_product(setup, std::move(formula), Extent::matrix(call.batch * call.m, call.n), "c",
                 Poison::Finite);
}

void refine_gemm(Case& c) {
  if (!is_mixed(c)) return;
  if (is_complex(c.type)) throw CaseError("type", "complex products take no `types` and no scales");
  if (is_integer(type_of(c, kResult)) &&
      !(is_integer(type_of(c, kA)) &&
        is_integer(type_of(c, c.parameters.flag("same_buffer") ? kA : contract::kB))))
    throw CaseError(contract::type_key(kResult.name), "an integer result needs integer factors");
}

std::vector<Parameter> gemm_parameters() {
  std::vector<Parameter> parameters{
      alpha_parameter(),
      Parameter::scalar("beta", "factor of c", 0),
      transpose_parameter("a"),
      transpose_parameter("b"),
      layout_override("b", contract::kB),
      layout_override("c", kResult),
      conjugate_parameter("a"),
      conjugate_parameter("b"),
      batch_parameter(),
      Parameter::flag("same_buffer", "the buffer of a is b too").as(Parameter::Role::Choice),
      Parameter::scalar("scale_a", "multiplies a, as 8-bit products do", 1).for_mixing(),
      Parameter::scalar("scale_b", "multiplies b", 1).for_mixing()};
  for (Parameter& type : type_parameters({kA, contract::kB})) parameters.push_back(std::move(type));
  return parameters;
}

const Registration kGemm([] {
  std::vector<ScalarType> types = with_complex();
  types.insert(types.end(), {ScalarType::F16, ScalarType::BF16, ScalarType::E4M3, ScalarType::E5M2,
                             ScalarType::I8});
  return Operation{
      "gemm",
      "alpha op(a) op(b) + beta c; with beta = 0, c is optional and its values must not matter",
      "sum; short types in the accumulator that the library declares, plus one ulp of the result",
      types,
      gemm_parameters(),
      gemm_signature,
      {prepare_gemm, is_mixed, prepare_mixed_gemm},
      refine_gemm};
});

void prepare_gemv(Setup& setup, const contract::Gemv& call) {
  Array a = applied(call.op_a, setup.send(kA));
  const Extent extent = Extent::vector(a.extent.rows);
  expect_product(setup, formula_of(call.alpha, std::move(a), setup.send(kX), call.beta), extent,
                 "y", Poison::Finite);
}

const Registration kGemv([] {
  return Operation{
      "gemv",
      "alpha op(a) x + beta y; with beta = 0, y is optional and its values must not matter",
      "sum",
      with_complex(),
      {alpha_parameter(), Parameter::scalar("beta", "factor of y", 0), transpose_parameter("a"),
       conjugate_parameter("a")},
      [](const Case& c) {
        return with_old_result({{{kA, Shape::matrix("m", "n", c.parameters.flag("trans_a"))},
                                 {kX, Shape::vector("n")}},
                                Shape::vector("m")},
                               c, "y");
      },
      prepare_gemv};
});

void prepare_outer(Setup& setup, const contract::Outer& call) {
  const Array& x = setup.send(kX);
  const Array y = applied({true, call.conjugated}, setup.send(kY));
  expect_product(setup, formula_of(call.alpha, x, y, call.update ? 1 : 0),
                 Extent::matrix(x.extent.rows, y.extent.cols), "a", Poison::NotANumber);
}

const Registration kOuter([] {
  return Operation{"outer",
                   "alpha x y^T, added to a if the case has it",
                   "sum",
                   with_complex(),
                   {alpha_parameter(), Parameter::flag("conj_y", "conjugate y")},
                   [](const Case& c) {
                     Signature signature{{{kX, Shape::vector("m")}, {kY, Shape::vector("n")}},
                                         Shape::matrix("m", "n"),
                                         std::nullopt,
                                         c.has(kA)};
                     if (c.has(kA)) signature.operands.push_back({kA, *signature.result});
                     return signature;
                   },
                   prepare_outer};
});

void prepare_dot(Setup& setup, const contract::Dot& call) {
  const Array& x = setup.send(kX);
  Array rows = call.several ? setup.send(kA) : transposed(call.same_buffer ? x : setup.send(kY));
  const Extent extent = Extent::vector(rows.extent.rows);
  Check check =
      product_check(setup, formula_of(1, std::move(rows), call.conjugated ? conjugated(x) : x));
  if (!call.several) return setup.scalar_result(std::move(check), x.type);
  setup.result(extent, std::move(check));
}

const Registration kDot([] {
  return Operation{
      "dot",
      "the inner product of x and y, or of x and each row of a at once",
      "sum",
      with_complex(number_types()),
      {scalars_parameter(), Parameter::flag("conj_x", "conjugate x"),
       Parameter::flag("same_buffer", "the buffer of x is y too").as(Parameter::Role::Choice)},
      [](const Case& c) {
        const Slot x{kX, Shape::vector("n")};
        if (c.parameters.flag("same_buffer")) return Signature{{x}, Shape::scalar()};
        if (!c.has(kA)) return Signature{on_two_vectors().operands, Shape::scalar()};
        return Signature{{x, {kA, Shape::matrix("m", "n")}}, Shape::vector("m")};
      },
      prepare_dot,
      [](Case& c) { require_size(c, "m", 1, 1024); }};
});

}  // namespace vclcheck::ops::products
