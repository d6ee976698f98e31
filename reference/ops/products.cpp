#include "reference/algebra/product.hpp"
#include "reference/problem.hpp"

// Dense products. Each element is a sum, with the bound that `summation_limit` derives.
namespace vclcheck::ops::products {

/// The terms of alpha a b + beta c, where c may be missing.
Terms product_terms(const Wide& alpha, Array a, Array b, const Wide& beta,
                    std::shared_ptr<const Operand> c) {
  const auto factors = std::make_shared<const std::pair<Array, Array>>(std::move(a), std::move(b));
  return [=, c = std::move(c)](std::size_t sum, const auto& take) {
    const auto& [left, right] = *factors;
    const std::size_t cols = right.extent.cols;
    if (c && beta != 0) take(beta * c->values[sum]);
    for (std::size_t k = 0; k < left.extent.cols; ++k)
      take(alpha * left(sum / cols, k) * right(k, sum % cols));
  };
}

/// alpha a b + beta c, where c may be missing.
Check product_check(const Setup& setup, const Wide& alpha, Array a, Array b, const Wide& beta = 0,
                    std::shared_ptr<const Operand> c = nullptr) {
  Sums sums = scaled_product(alpha, a, b);
  if (c) add_scaled(sums, beta, c->values);
  const std::size_t terms = a.extent.cols;
  return summed(std::move(sums), setup.type(),
                {terms, setup.whole_inputs(),
                 product_terms(alpha, std::move(a), std::move(b), beta, std::move(c))});
}

/// alpha a b + beta `old`, where `old` is the operand of that name if the case has it.
void expect_product(Setup& setup, Array a, Array b, Extent extent, const char* old,
                    const Wide& beta, Poison poison) {
  const auto c = setup.has(old) ? setup.shared(old) : nullptr;
  Check check = product_check(setup, setup.scalar("alpha"), std::move(a), std::move(b), beta, c);
  if (!c) return setup.result(extent, std::move(check), poison);
  setup.update("result", c->values, std::move(check));
}

Array sent_and_transposed(Setup& setup, const std::string& name) {
  const Array& matrix = setup.send(name);
  return setup.parameters().flag("trans_" + name) ? transposed(matrix) : matrix;
}

const Registration kGemm([] {
  return Operation{
      "gemm",
      "alpha op(a) op(b) + beta c; with beta = 0, c is optional and its values must not matter",
      "sum",
      real_types(),
      {Parameter::scalar("alpha", "factor of the product", 1),
       Parameter::scalar("beta", "factor of c", 0), transpose_parameter("a"),
       transpose_parameter("b"), layout_override("b"), layout_override("c")},
      [](const Case& c) {
        Signature signature{{{"a", Shape::matrix("m", "k", c.parameters.flag("trans_a"))},
                             {"b", Shape::matrix("k", "n", c.parameters.flag("trans_b"))}},
                            Shape::matrix("m", "n")};
        if (c.has("c") || c.parameters.real("beta") != 0)
          signature.operands.push_back({"c", *signature.result});
        return signature;
      },
      [](Setup& setup) {
        const Array a = sent_and_transposed(setup, "a");
        const Array b = sent_and_transposed(setup, "b");
        setup.count_flops(2, a.extent.rows, a.extent.cols, b.extent.cols);
        // NaN would hide every other fault behind the OpenCL kernels' habit of reading c.
        expect_product(setup, a, b, Extent::matrix(a.extent.rows, b.extent.cols), "c",
                       setup.scalar("beta"), Poison::Finite);
      },
      {}};
});

const Registration kGemv([] {
  return Operation{
      "gemv",
      "alpha op(a) x + beta y; with beta = 0, y is optional and its values must not matter",
      "sum",
      real_types(),
      {Parameter::scalar("alpha", "factor of the product", 1),
       Parameter::scalar("beta", "factor of y", 0), transpose_parameter("a")},
      [](const Case& c) {
        Signature signature{{{"a", Shape::matrix("m", "n", c.parameters.flag("trans_a"))},
                             {"x", Shape::vector("n")}},
                            Shape::vector("m")};
        if (c.has("y") || c.parameters.real("beta") != 0)
          signature.operands.push_back({"y", *signature.result});
        return signature;
      },
      [](Setup& setup) {
        const Array a = sent_and_transposed(setup, "a");
        expect_product(setup, a, setup.send("x"), Extent::vector(a.extent.rows), "y",
                       setup.scalar("beta"), Poison::NotANumber);
      },
      {}};
});

const Registration kOuter([] {
  return Operation{"outer",
                   "alpha x y^T, added to a if the case has it",
                   "sum",
                   real_types(),
                   {Parameter::scalar("alpha", "factor of the product", 1)},
                   [](const Case& c) {
                     Signature signature{{{"x", Shape::vector("m")}, {"y", Shape::vector("n")}},
                                         Shape::matrix("m", "n")};
                     if (c.has("a")) signature.operands.push_back({"a", *signature.result});
                     return signature;
                   },
                   [](Setup& setup) {
                     const Array& x = setup.send("x");
                     const Array y = transposed(setup.send("y"));
                     setup.problem().request.parameters.values["update"] = setup.has("a");
                     expect_product(setup, x, y, Extent::matrix(x.extent.rows, y.extent.cols), "a",
                                    setup.has("a") ? 1 : 0, Poison::NotANumber);
                   },
                   {}};
});

const Registration kDot([] {
  return Operation{"dot",
                   "the inner product of x and y, or of x and each row of a at once",
                   "sum",
                   number_types(),
                   {scalars_parameter()},
                   [](const Case& c) {
                     if (!c.has("a")) return Signature{on_two_vectors().operands, Shape::scalar()};
                     return Signature{{{"x", Shape::vector("n")}, {"a", Shape::matrix("m", "n")}},
                                      Shape::vector("m")};
                   },
                   [](Setup& setup) {
                     const Array& x = setup.send("x");
                     const Array rows =
                         setup.has("a") ? setup.send("a") : transposed(setup.send("y"));
                     Check check = product_check(setup, 1, rows, x);
                     if (!setup.has("a")) return setup.scalar_result(std::move(check), x.type);
                     setup.result(Extent::vector(rows.extent.rows), std::move(check));
                   },
                   [](Case& c) { require_size(c, "m", 1, 1024); }};
});

}  // namespace vclcheck::ops::products
