#include "protocol/ops/combinations.hpp"
#include "reference/judge/sums.hpp"
#include "reference/problem.hpp"

// Each element is a sum of at most three terms. The floor of 16 roundoffs leaves room for two
// divides that are off by 2.5 ulp, or for multiplying by such reciprocals.
namespace vclcheck::ops::combine {

using contract::Coefficient, contract::kA, contract::kResult, contract::kX, contract::kY;

Wide applied_to(const Wide& value, const Coefficient& coefficient, ScalarType type) {
  const Wide scalar = coefficient.negates() ? -coefficient.value.real() : coefficient.value.real();
  if (!coefficient.divides()) return value * scalar;
  return is_integer(type) ? Wide(trunc(value / scalar)) : Wide(value / scalar);
}

void prepare_combination(Setup& setup, const contract::Combine& call) {
  const Array& x = setup.input(call.first());
  Sums sums = Sums::zero(x.extent.rows, x.extent.cols);
  bool whole = setup.whole_inputs();
  const auto add = [&](contract::Role role, const Coefficient& coefficient) {
    const Array& values = call.in_place && std::string_view(role.name) == call.first().name
                              ? setup.input(role)
                              : setup.send(role);
    for (std::size_t i = 0; i < values.components(); ++i)
      sums.add(i, applied_to(values[i], coefficient, x.type));
    whole = whole && !coefficient.divides();
  };
  add(call.first(), call.alpha);
  if (call.has_second()) add(call.second(), call.beta);
  if (call.in_place)
    return setup.update(call.first(), x, summed(std::move(sums), x.type, {3, whole}));
  if (!call.accumulate) return setup.result(x.extent, summed(std::move(sums), x.type, {3, whole}));
  // Reversed, so that a kernel which reads x in place of the old result is found out.
  const Array old = gather(
      x, x.extent, [&](auto i, auto j) { return x.extent.count() - 1 - (i * x.extent.cols + j); });
  sums.add_scaled(1, old);
  setup.update(kResult, old, summed(std::move(sums), x.type, {3, whole}));
}

void prepare_rank_one(Setup& setup, const contract::RankOne& call) {
  const Array& x = setup.send(kX);
  const Array& y = setup.send(kY);
  const Array& a = setup.input(kA);
  const Wide factor = abs(applied_to(1, call.alpha, a.type));
  Sums sums = Sums::zero(a.extent.rows, a.extent.cols);
  for (std::size_t e = 0; e < a.components(); ++e) {
    const Wide left = x[e / a.extent.cols];
    const Wide right = y[e % a.extent.cols];
    sums.add(e, applied_to(left * right, call.alpha, a.type));
    // Any two of the three may be multiplied first.
    const Wide largest = std::max<Wide>({abs(left), abs(right), factor});
    sums.underflow_gain = std::max(sums.underflow_gain, largest);
    sums.overflow_early.push_back(
        std::max<Wide>({abs(left * right), abs(left) * factor, abs(right) * factor}) >
        format_of(a.type).highest);
  }
  sums.add_scaled(1, a);
  setup.update(kResult, a,
               summed(std::move(sums), a.type, {2, setup.whole_inputs() && !call.alpha.divides()}));
}

std::vector<Parameter> coefficient_parameters(const std::string& name, const std::string& help) {
  return {Parameter::scalar(name, help, 1),
          Parameter::choice<Coefficient::As>(name + "_as", "how it acts"),
          Parameter::choice<contract::Scalars>(name + "_on", "where it lives")
              .as(Parameter::Role::Placement)};
}

void check_coefficient(const Case& c, const std::string& name, const Coefficient& coefficient) {
  if (!std::isfinite(coefficient.value.real())) throw CaseError(name, "must be finite");
  if (coefficient.divides() && coefficient.value == 0.0)
    throw CaseError(name, "is a divisor here, and must not be 0");
  if (coefficient.negates() && c.type == ScalarType::U32)
    throw CaseError(name + "_as", "u32 has no negative values");
}

void refine_combination(Case& c) {
  const auto call = contract::read<contract::Combine>(c.parameters);
  check_coefficient(c, "alpha", call.alpha);
  check_coefficient(c, "beta", call.beta);
  if (call.accumulate && c.sources.size() < 2) throw CaseError("accumulate", "needs two operands");
  if (call.accumulate && call.in_place) throw CaseError("in_place", "does not go with accumulate");
  if (call.one_by_one && c.has(kA)) throw CaseError("one_by_one", "is for vectors");
  if (call.one_by_one) require_size(c, "n", 0, 1000);
}

const Registration kCombine([] {
  std::vector<Parameter> parameters =
      coefficient_parameters("alpha", "goes with the first operand");
  for (const Parameter& parameter : coefficient_parameters("beta", "goes with the second"))
    parameters.push_back(parameter);
  parameters.push_back(Parameter::flag("accumulate", "adds it to the first operand reversed"));
  parameters.push_back(
      Parameter::flag("one_by_one", "up to 1000 elements, as scalars on the device").incidental());
  parameters.push_back(Parameter::flag("in_place", "overwrite the first operand").incidental());
  return Operation{"combine",
                   "alpha x, or alpha x + beta y; likewise for a and b",
                   "sum",
                   number_types(),
                   parameters,
                   [](const Case& c) {
                     return c.has("b") || c.has("y") ? on_two_vectors_or_matrices(c)
                                                     : on_vector_or_matrix(c);
                   },
                   prepare_combination,
                   refine_combination};
});

const Registration kRankOne([] {
  return Operation{"rank_one",
                   "a + alpha x y^T",
                   "sum",
                   real_types(),
                   coefficient_parameters("alpha", "goes with the product"),
                   [](const Case& /*c*/) {
                     return Signature{{{kX, Shape::vector("m"), Needs::Finite},
                                       {kY, Shape::vector("n"), Needs::Finite},
                                       {kA, Shape::matrix("m", "n")}},
                                      Shape::matrix("m", "n"),
                                      std::nullopt,
                                      true};
                   },
                   prepare_rank_one,
                   [](Case& c) {
                     check_coefficient(c, "alpha",
                                       contract::read<contract::RankOne>(c.parameters).alpha);
                   }};
});

}  // namespace vclcheck::ops::combine
