#include "reference/problem.hpp"
#include "reference/sums.hpp"

// Scaling and linear combinations. Each element is a sum of at most three terms, and the floor of
// 16 roundoffs leaves room for two divides that are off by 2.5 ulp.
namespace vclcheck::ops::axpy {

void add_terms(Sums& sums, const Array& x, const Wide& factor) {
  for (std::size_t i = 0; i < x.components(); ++i) sums.add(i, factor * x[i]);
}

void add_quotients(Sums& sums, const Array& x, const Wide& divisor, int sign) {
  for (std::size_t i = 0; i < x.components(); ++i) {
    const Wide quotient = x[i] / divisor;
    sums.add(i, sign * (is_integer(x.type) ? Wide(trunc(quotient)) : quotient));
  }
}

void refuse_zero_divisor(const Case& c, const char* name) {
  if (c.parameters.real(name) == 0) throw CaseError(name, "is a divisor here, and must not be 0");
}

void prepare_axpy(Setup& setup) {
  const std::string& form = setup.parameters().text("form");
  const Wide alpha = setup.scalar("alpha");
  const Array& x = setup.send(setup.first_name());
  const Array& y = setup.input(setup.second_name());
  Sums sums = Sums::zero(x.extent.rows, x.extent.cols);
  const auto check = [&] {
    return summed(std::move(sums), x.type, {3, setup.whole_inputs() && form != "divide"});
  };
  if (form == "update" || form == "downdate") {
    add_terms(sums, y, 1);
    add_terms(sums, x, form == "update" ? alpha : Wide(-alpha));
    return setup.update(setup.second_name(), y, check());
  }
  setup.send(setup.second_name());
  if (form == "divide") {
    add_quotients(sums, x, alpha, 1);
    add_quotients(sums, y, setup.scalar("beta"), -1);
  } else {
    add_terms(sums, x, alpha);
    add_terms(sums, y, setup.scalar("beta"));
  }
  if (form != "accumulate") return setup.result(x.extent, check());
  // Reversed, so that a kernel which reads x in place of the old result is found out.
  const Array old = gather(
      x, x.extent, [&](auto i, auto j) { return x.extent.count() - 1 - (i * x.extent.cols + j); });
  add_terms(sums, old, 1);
  setup.update("result", old, check());
}

void prepare_scale(Setup& setup) {
  const Array& x = setup.input(setup.first_name());
  const bool divide = setup.parameters().flag("divide");
  Sums sums = Sums::zero(x.extent.rows, x.extent.cols);
  if (divide) {
    add_quotients(sums, x, setup.scalar("alpha"), 1);
  } else {
    add_terms(sums, x, setup.scalar("alpha"));
  }
  // A product is correctly rounded. A divide may be off by 2.5 ulp in float, or by 3 in the
  // embedded profile, and by one rounding more where it multiplies by the reciprocal.
  const Ulps ulps = divide ? Ulps{3.5, 4} : Ulps{kCorrectlyRounded, kCorrectlyRounded};
  Check check = is_integer(x.type) ? summed(std::move(sums), x.type, {1, true})
                                   : Check{std::move(sums.value), ulps};
  if (setup.parameters().flag("in_place"))
    return setup.update(setup.first_name(), x, std::move(check));
  setup.send(setup.first_name());
  setup.result(x.extent, std::move(check));
}

void prepare_rotation(Setup& setup) {
  const auto rotate = [&](const char* own, const char* other, const Wide& factor) {
    Sums sums = Sums::zero(setup.input(own).extent.rows, 1);
    add_terms(sums, setup.input(own), setup.scalar("alpha"));
    add_terms(sums, setup.input(other), factor);
    setup.update(own, setup.input(own),
                 summed(std::move(sums), setup.type(), {2, setup.whole_inputs()}));
  };
  rotate("x", "y", setup.scalar("beta"));
  rotate("y", "x", -setup.scalar("beta"));
}

const Registration kAxpy([] {
  return Operation{"axpy",
                   "a linear combination of x and y, or of a and b",
                   "sum",
                   number_types(),
                   {Parameter::choice("form",
                                      "y += alpha x; y -= alpha x; alpha x + beta y; x / alpha - y "
                                      "/ beta; z += alpha x + beta y, where z is x reversed",
                                      {"update", "downdate", "combine", "divide", "accumulate"}),
                    Parameter::scalar("alpha", "goes with the first operand", 1),
                    Parameter::scalar("beta", "goes with the second", 1), scalars_parameter()},
                   on_two_vectors_or_matrices,
                   prepare_axpy,
                   [](Case& c) {
                     if (c.parameters.text("form") != "divide") return;
                     refuse_zero_divisor(c, "alpha");
                     refuse_zero_divisor(c, "beta");
                   }};
});

const Registration kScale([] {
  return Operation{"scale",
                   "x or a, times alpha",
                   "correctly rounded; 3.5 ulp with divide",
                   number_types(),
                   {Parameter::scalar("alpha", "the factor", 1),
                    Parameter::flag("divide", "divide by alpha instead"),
                    Parameter::flag("in_place", "overwrite the operand"), scalars_parameter()},
                   [](const Case& c) { return on_vector_or_matrix(c); },
                   prepare_scale,
                   [](Case& c) {
                     if (c.parameters.flag("divide")) refuse_zero_divisor(c, "alpha");
                   }};
});

const Registration kRotate([] {
  return Operation{
      "rotate",
      "x after the plane rotation (x, y) = (alpha x + beta y, alpha y - beta x)",
      "sum",
      number_types(),
      {Parameter::scalar("alpha", "the cosine", 1), Parameter::scalar("beta", "the sine", 0)},
      [](const Case& /*c*/) { return on_two_vectors(); },
      prepare_rotation,
      {}};
});

}  // namespace vclcheck::ops::axpy
