#include "protocol/ops/elements.hpp"
#include "reference/judge/sums.hpp"
#include "reference/problem.hpp"

// Scaling and linear combinations. Each element is a sum of at most three terms, and the floor of
// 16 roundoffs leaves room for two divides that are off by 2.5 ulp.
namespace vclcheck::ops::axpy {

using contract::Axpy, contract::kResult, contract::kX, contract::kY;

Sums zeros_like(const Array& x) {
  return Sums::zero(x.extent.rows, x.extent.cols * components_in(x.type));
}

void add_quotients(Sums& sums, const Array& x, const Wide& divisor, int sign) {
  for (std::size_t i = 0; i < x.components(); ++i) {
    const Wide quotient = x[i] / divisor;
    sums.add(i, sign * (is_integer(x.type) ? Wide(trunc(quotient)) : quotient));
  }
}

void check_divisor(const Case& c, const char* name) {
  if (is_complex(c.type)) throw CaseError("type", "complex values are not divided");
  if (c.parameters.real(name) == 0) throw CaseError(name, "is a divisor here, and must not be 0");
}

void prepare_axpy(Setup& setup, const Axpy& call) {
  const Array& x = setup.send(call.first());
  const Array& y = setup.input(call.second());
  Sums sums = zeros_like(x);
  const auto check = [&] {
    return summed(std::move(sums), x.type,
                  {3, setup.whole_inputs() && call.form != Axpy::Form::Divide});
  };
  if (call.form == Axpy::Form::Update || call.form == Axpy::Form::Downdate) {
    sums.add_scaled(1, y);
    sums.add_scaled(call.form == Axpy::Form::Update ? call.alpha : -call.alpha, x);
    return setup.update(call.second(), y, check());
  }
  setup.send(call.second());
  if (call.form == Axpy::Form::Divide) {
    add_quotients(sums, x, call.alpha.real(), 1);
    add_quotients(sums, y, call.beta.real(), -1);
  } else {
    sums.add_scaled(call.alpha, x);
    sums.add_scaled(call.beta, y);
  }
  if (call.form != Axpy::Form::Accumulate) return setup.result(x.extent, check());
  // Reversed, so that a kernel which reads x in place of the old result is found out.
  const Array old = gather(
      x, x.extent, [&](auto i, auto j) { return x.extent.count() - 1 - (i * x.extent.cols + j); });
  sums.add_scaled(1, old);
  setup.update(kResult, old, check());
}

/// A product is correctly rounded. A divide may be off by 2.5 ulp in float, or by 3 in the embedded
/// profile, and by one rounding more where it multiplies by the reciprocal.
Check scaled_reals(const Array& x, const contract::Scale& call) {
  WideMatrix values = widened(x);
  const Wide alpha = call.alpha.real();
  for (Wide& value : values.data()) value = call.divide ? Wide(value / alpha) : Wide(value * alpha);
  return {std::move(values),
          call.divide ? Ulps{3.5, 4} : Ulps{kCorrectlyRounded, kCorrectlyRounded}};
}

Check scaled_otherwise(const Setup& setup, const Array& x, const contract::Scale& call) {
  Sums sums = zeros_like(x);
  if (call.divide) {
    add_quotients(sums, x, call.alpha.real(), 1);
  } else {
    sums.add_scaled(call.alpha, x);
  }
  return summed(std::move(sums), x.type, {2, setup.whole_inputs()});
}

/// Which part a NaN reaches depends on the way of multiplying, but no way loses it.
std::optional<Check> keeps_nans(const Array& x, const std::string& output) {
  const auto has_nan = [](const Array& values, std::size_t e) {
    return isnan(values[2 * e]) || isnan(values[2 * e + 1]);
  };
  std::vector<std::size_t> places;
  for (std::size_t e = 0; is_complex(x.type) && e < x.extent.count(); ++e) {
    if (has_nan(x, e)) places.push_back(e);
  }
  if (places.empty()) return std::nullopt;
  Check check = same_values(ublas::scalar_matrix<Wide>(places.size(), 1, Wide(NAN)));
  check.name = "the product of a NaN";
  check.is_status = true;
  check.locate = [places](std::size_t i) { return "element " + std::to_string(places[i]); };
  check.derive = [=](const Outputs& outputs) {
    const Array& products = outputs.at(output);
    Array found(ScalarType::F64, Extent::vector(places.size()));
    for (std::size_t i = 0; i < places.size(); ++i)
      found.set(i, has_nan(products, places[i]) ? Wide(NAN) : products[2 * places[i]]);
    return found;
  };
  return check;
}

void prepare_scale(Setup& setup, const contract::Scale& call) {
  const Array& x = setup.input(call.first());
  Check check = is_integer(x.type) || is_complex(x.type) ? scaled_otherwise(setup, x, call)
                                                         : scaled_reals(x, call);
  if (call.in_place) {
    setup.update(call.first(), x, std::move(check));
  } else {
    setup.send(call.first());
    setup.result(x.extent, std::move(check));
  }
  if (std::optional<Check> nans = keeps_nans(x, call.in_place ? call.first() : contract::kResult))
    setup.check(std::move(*nans));
}

void prepare_rotation(Setup& setup, const contract::Rotate& call) {
  const auto rotate = [&](contract::Role own, contract::Role other, const Scalar& factor) {
    Sums sums = zeros_like(setup.input(own));
    sums.add_scaled(call.cosine, setup.input(own));
    sums.add_scaled(factor, setup.input(other));
    setup.update(own, setup.input(own),
                 summed(std::move(sums), setup.type(), {2, setup.whole_inputs()}));
  };
  rotate(kX, kY, call.sine);
  rotate(kY, kX, -call.sine);
}

const Registration kAxpy([] {
  return Operation{
      "axpy",
      "a linear combination of x and y, or of a and b",
      "sum",
      with_complex(number_types()),
      {Parameter::choice<Axpy::Form>("form",
                                     "y += alpha x; y -= alpha x; alpha x + beta y; x / alpha - y "
                                     "/ beta; z += alpha x + beta y, where z is x reversed"),
       Parameter::scalar("alpha", "goes with the first operand", 1),
       Parameter::scalar("beta", "goes with the second", 1), scalars_parameter()},
      on_two_vectors_or_matrices,
      prepare_axpy,
      [](Case& c) {
        if (c.parameters.text("form") != "divide") return;
        check_divisor(c, "alpha");
        check_divisor(c, "beta");
      }};
});

const Registration kScale([] {
  return Operation{
      "scale",
      "x or a, times alpha",
      "correctly rounded; 3.5 ulp with divide; sum if complex",
      with_complex(number_types()),
      {Parameter::scalar("alpha", "the factor", 1),
       Parameter::flag("divide", "divide by alpha instead"),
       Parameter::flag("in_place", "overwrite the operand").incidental(), scalars_parameter()},
      [](const Case& c) { return on_vector_or_matrix(c); },
      prepare_scale,
      [](Case& c) {
        if (c.parameters.flag("divide")) check_divisor(c, "alpha");
      }};
});

const Registration kRotate([] {
  return Operation{
      "rotate",
      "x after the plane rotation (x, y) = (alpha x + beta y, alpha y - beta x)",
      "sum",
      with_complex(number_types()),
      {Parameter::scalar("alpha", "the cosine", 1), Parameter::scalar("beta", "the sine", 0)},
      [](const Case& /*c*/) { return on_two_vectors(); },
      prepare_rotation,
      [](Case& c) {
        require_real(c, "alpha");
        require_real(c, "beta");
      }};
});

}  // namespace vclcheck::ops::axpy
