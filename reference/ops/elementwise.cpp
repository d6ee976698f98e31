#include <algorithm>

#include "protocol/ops/elements.hpp"
#include "reference/judge/distance.hpp"
#include "reference/judge/sums.hpp"
#include "reference/problem.hpp"

namespace vclcheck::ops::elementwise {

using Name = contract::Elementwise::Function;

struct Function {
  Name name;
  int operands;
  double float_ulps;
  double embedded_float_ulps;
  double double_ulps;
  Wide (*apply)(const Wide& x, const Wide& y);
  bool exact_at_one = false;  ///< Whether x = 1 is a special value, as 0 is.
};

// The limits are those of the OpenCL C specification ("Relative Error as ULPs"), for its full and
// its embedded profile. CUDA and the C library promise no less.
const std::vector<Function>& functions() {
  using X = const Wide&;
  constexpr double kRounded = kCorrectlyRounded;
  static const std::vector<Function> all{
      {Name::Multiply, 2, kRounded, kRounded, kRounded, [](X x, X y) -> Wide { return x * y; }},
      {Name::Divide, 2, 2.5, 3, kRounded, [](X x, X y) -> Wide { return x / y; }},
      {Name::Pow, 2, 16, 16, 16, [](X x, X y) -> Wide { return pow(x, y); }, true},
      {Name::Abs, 1, 0, 0, 0, [](X x, X) -> Wide { return abs(x); }},
      {Name::Ceil, 1, 0, 0, 0, [](X x, X) -> Wide { return ceil(x); }},
      {Name::Floor, 1, 0, 0, 0, [](X x, X) -> Wide { return floor(x); }},
      {Name::Sqrt, 1, 3, 4, kRounded, [](X x, X) -> Wide { return sqrt(x); }},
      {Name::Exp, 1, 3, 4, 3, [](X x, X) -> Wide { return exp(x); }},
      {Name::Log, 1, 3, 4, 3, [](X x, X) -> Wide { return log(x); }, true},
      {Name::Log10, 1, 3, 4, 3, [](X x, X) -> Wide { return log10(x); }, true},
      {Name::Sin, 1, 4, 4, 4, [](X x, X) -> Wide { return sin(x); }},
      {Name::Cos, 1, 4, 4, 4, [](X x, X) -> Wide { return cos(x); }},
      {Name::Tan, 1, 5, 5, 5, [](X x, X) -> Wide { return tan(x); }},
      {Name::Asin, 1, 4, 4, 4, [](X x, X) -> Wide { return asin(x); }},
      {Name::Acos, 1, 4, 4, 4, [](X x, X) -> Wide { return acos(x); }, true},
      {Name::Atan, 1, 5, 5, 5, [](X x, X) -> Wide { return atan(x); }},
      {Name::Sinh, 1, 4, 4, 4, [](X x, X) -> Wide { return sinh(x); }},
      {Name::Cosh, 1, 4, 4, 4, [](X x, X) -> Wide { return cosh(x); }},
      {Name::Tanh, 1, 5, 5, 5, [](X x, X) -> Wide { return tanh(x); }}};
  return all;
}

const Function& function_of(const Parameters& parameters) {
  const Name name = contract::read<contract::Elementwise>(parameters).function;
  const auto found = std::find_if(functions().begin(), functions().end(),
                                  [&](const Function& f) { return f.name == name; });
  if (found == functions().end()) throw std::logic_error("a function has no reference");
  return *found;
}

/// A quotient by zero is undefined, which `summed` takes for an overflow.
Check integer_check(const WideMatrix& values, ScalarType type) {
  Sums sums = Sums::zero(values.size1(), values.size2());
  bool divides_by_zero = false;
  for (std::size_t i = 0; i < values.data().size(); ++i) {
    const Wide& value = values.data()[i];
    divides_by_zero = divides_by_zero || !isfinite(value);
    sums.add(i, isfinite(value) ? Wide(trunc(value)) : Wide(0x1p200));
  }
  Check check = summed(std::move(sums), type, {1, true});
  for (std::string* why : {&check.inconclusive, &check.why_waived}) {
    if (divides_by_zero && !why->empty()) *why += ", or divides by zero";
  }
  return check;
}

/// OpenCL adopts Annex F of C99, which gives 0, 1, an infinity or NaN for special operands, each
/// with its sign. So does a function that may not round at all.
bool is_prescribed(const Function& function, const Wide& x, const Wide& y, const Wide& result) {
  const auto is_special = [](const Wide& value) { return value == 0 || !isfinite(value); };
  return (is_special(result) || abs(result) == 1) &&
         (is_special(x) || is_special(y) || (x == 1 && function.exact_at_one) ||
          function.float_ulps == 0);
}

/// A device that flushes may read each denormal operand as a zero of either sign.
bool right_with_flushed_operands(const Function& function, const Wide& x, const Wide& y,
                                 const Wide& value, const Arithmetic& arithmetic) {
  const Format format = format_of(ScalarType::F32);
  const auto readings = [&](const Wide& operand) {
    const bool denormal = operand != 0 && abs(operand) < format.smallest_normal;
    return denormal ? std::vector<Wide>{operand, 0.0, -0.0} : std::vector{operand};
  };
  const std::vector<Wide> xs = readings(x);
  const std::vector<Wide> ys = readings(y);
  if (!arithmetic.flushes || xs.size() * ys.size() == 1) return false;
  const double limit = Ulps{function.float_ulps, function.embedded_float_ulps}.limit_in(arithmetic);
  return std::any_of(xs.begin(), xs.end(), [&](const Wide& first) {
    return std::any_of(ys.begin(), ys.end(), [&](const Wide& second) {
      return ulps_between(value, function.apply(first, second), format, arithmetic, limit) <= limit;
    });
  });
}

/// C does not say what a signalling NaN does, and IEEE 754 lets pow(NaN, 0) then be NaN.
bool is_signalling(const Array& values, std::size_t index) {
  if (!isnan(values[index])) return false;
  const int quiet_bit = traits_of(values.type).digits - 2;
  const std::uint64_t bits = values.type == ScalarType::F32 ? values.get<std::uint32_t>(index)
                                                            : values.get<std::uint64_t>(index);
  return (bits >> static_cast<unsigned>(quiet_bit) & 1U) == 0;
}

void prepare(Setup& setup, const contract::Elementwise& call) {
  const Function& function = function_of(setup.parameters());
  const contract::Role second = call.is_binary() ? call.second() : call.first();
  const Array& x = call.in_place ? setup.input(call.first()) : setup.send(call.first());
  const auto expect = [&](Check check) {
    if (call.in_place) return setup.update(call.first(), x, std::move(check));
    setup.result(x.extent, std::move(check));
  };
  const Array& y = function.operands == 2 ? setup.send(second) : x;
  WideMatrix values(x.extent.rows, x.extent.cols);
  for (std::size_t i = 0; i < x.components(); ++i) values.data()[i] = function.apply(x[i], y[i]);
  if (is_integer(x.type)) return expect(integer_check(values, x.type));

  Ulps ulps{x.type == ScalarType::F32 ? function.float_ulps : function.double_ulps,
            function.embedded_float_ulps};
  for (std::size_t i = 0; i < x.components(); ++i)
    ulps.prescribed.push_back(is_prescribed(function, x[i], y[i], values.data()[i]));
  Check check{std::move(values), std::move(ulps)};
  check.also_right = [&function, xs = setup.shared(call.first()), ys = setup.shared(second)](
                         std::size_t i, const Wide& value, const Arithmetic& arithmetic) {
    if (isnan(value) && (is_signalling(xs->values, i) || is_signalling(ys->values, i))) return true;
    return right_with_flushed_operands(function, xs->values[i], ys->values[i], value, arithmetic);
  };
  expect(std::move(check));
}

const Registration kRegistration([] {
  return Operation{
      "elementwise",
      "a function of each element of x or a; multiply, divide and pow also take y or b",
      "the OpenCL specification's ulp, and its special values exactly; integers exact",
      number_types(),
      {Parameter::choice<Name>("function",
                               "integers take multiply, divide, pow and, if signed, abs"),
       Parameter::flag("in_place", "overwrite the first operand").incidental()},
      [](const Case& c) {
        return function_of(c.parameters).operands == 2 ? on_two_vectors_or_matrices(c)
                                                       : on_vector_or_matrix(c);
      },
      prepare,
      [](Case& c) {
        const bool signed_abs = c.parameters.text("function") == "abs" && c.type != ScalarType::U32;
        if (is_integer(c.type) && function_of(c.parameters).operands == 1 && !signed_abs) {
          throw CaseError("function", "is not defined for " + std::string(name_of(c.type)));
        }
      }};
});

}  // namespace vclcheck::ops::elementwise
