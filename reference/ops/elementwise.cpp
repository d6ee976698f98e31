#include <algorithm>

#include "reference/problem.hpp"

namespace vclcheck::ops::elementwise {

struct Function {
  const char* name;
  int operands;
  double float_ulps;
  double double_ulps;
  Wide (*apply)(const Wide& x, const Wide& y);
};

// The limits are those of the OpenCL C specification's full profile ("Relative Error as ULPs").
// CUDA and the C library promise no less.
const std::vector<Function>& functions() {
  using X = const Wide&;
  static const std::vector<Function> all{
      {"multiply", 2, kCorrectlyRounded, kCorrectlyRounded, [](X x, X y) -> Wide { return x * y; }},
      {"divide", 2, 2.5, kCorrectlyRounded, [](X x, X y) -> Wide { return x / y; }},
      {"pow", 2, 16, 16, [](X x, X y) -> Wide { return pow(x, y); }},
      {"abs", 1, 0, 0, [](X x, X) -> Wide { return abs(x); }},
      {"ceil", 1, 0, 0, [](X x, X) -> Wide { return ceil(x); }},
      {"floor", 1, 0, 0, [](X x, X) -> Wide { return floor(x); }},
      {"sqrt", 1, 3, kCorrectlyRounded, [](X x, X) -> Wide { return sqrt(x); }},
      {"exp", 1, 3, 3, [](X x, X) -> Wide { return exp(x); }},
      {"log", 1, 3, 3, [](X x, X) -> Wide { return log(x); }},
      {"log10", 1, 3, 3, [](X x, X) -> Wide { return log10(x); }},
      {"sin", 1, 4, 4, [](X x, X) -> Wide { return sin(x); }},
      {"cos", 1, 4, 4, [](X x, X) -> Wide { return cos(x); }},
      {"tan", 1, 5, 5, [](X x, X) -> Wide { return tan(x); }},
      {"asin", 1, 4, 4, [](X x, X) -> Wide { return asin(x); }},
      {"acos", 1, 4, 4, [](X x, X) -> Wide { return acos(x); }},
      {"atan", 1, 5, 5, [](X x, X) -> Wide { return atan(x); }},
      {"sinh", 1, 4, 4, [](X x, X) -> Wide { return sinh(x); }},
      {"cosh", 1, 4, 4, [](X x, X) -> Wide { return cosh(x); }},
      {"tanh", 1, 5, 5, [](X x, X) -> Wide { return tanh(x); }}};
  return all;
}

const Function& function_of(const Parameters& parameters) {
  return *std::find_if(functions().begin(), functions().end(),
                       [&](const Function& f) { return parameters.text("function") == f.name; });
}

Check integer_check(WideMatrix values, ScalarType type) {
  Sums sums = Sums::zero(values.size1(), values.size2());
  bool defined = true;
  for (std::size_t i = 0; i < values.data().size(); ++i) {
    defined = defined && isfinite(values.data()[i]);
    if (defined) sums.add(i, trunc(values.data()[i]));
  }
  Check check = summed(std::move(sums), type, 1, true);
  if (!defined) check.inconclusive = "an integer is divided by zero";
  return check;
}

void prepare(Setup& setup) {
  const Function& function = function_of(setup.parameters());
  const Array& x = setup.send(setup.first_name());
  const Array& y = function.operands == 2 ? setup.send(setup.second_name()) : x;
  WideMatrix values(x.extent.rows, x.extent.cols);
  for (std::size_t i = 0; i < x.components(); ++i) values.data()[i] = function.apply(x[i], y[i]);
  const double ulps = x.type == ScalarType::F32 ? function.float_ulps : function.double_ulps;
  setup.result(x.extent, is_integer(x.type) ? integer_check(std::move(values), x.type)
                                            : within_ulps(std::move(values), x.type, ulps));
}

const Registration kRegistration([] {
  std::vector<std::string> names;
  for (const Function& function : functions()) names.emplace_back(function.name);
  return Operation{
      "elementwise",
      "a function of each element of x or a; multiply, divide and pow also take y or b",
      "the OpenCL specification's ulp; integers exact",
      number_types(),
      {Parameter::choice("function", "integers take multiply, divide, pow and, if signed, abs",
                         names)},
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
