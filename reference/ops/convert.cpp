#include "protocol/ops/moves.hpp"
#include "reference/judge/distance.hpp"
#include "reference/problem.hpp"

// Conversions round to nearest, or towards zero into an integer, and so have one right result.
namespace vclcheck::ops::convert {

/// What a device gives that flushes denormals, or that rounds towards zero.
bool follows_the_arithmetic(const Wide& source, const Wide& value, const Arithmetic& arithmetic) {
  const Format format = format_of(ScalarType::F32);
  if (arithmetic.flushes && value == 0 && abs(source) < format.smallest_normal) return true;
  return arithmetic.truncates && abs(value) <= abs(source) &&
         ulps_between(value, source, format, arithmetic, 1) < 1;
}

void prepare(Setup& setup, const contract::Convert& call) {
  const Array& x = setup.send(call.first());
  const ScalarType target = scalar_type_named(setup.parameters().text("to")).value();
  const Format format = format_of(target);
  WideMatrix values = widened(x);
  std::vector<bool> undefined(x.components());
  for (std::size_t i = 0; is_integer(target) && i < undefined.size(); ++i) {
    const Wide whole = trunc(x[i]);
    undefined[i] = !(whole >= format.lowest && whole <= format.highest);
    values.data()[i] = undefined[i] ? Wide(0) : whole;
  }
  Check check = same_values(widened(rounded(values, target, x.extent)));
  check.waive(std::move(undefined),
              "a value does not fit the target type, so its conversion is undefined");
  check.also_right = [source = setup.shared(call.first())](std::size_t i, const Wide& value,
                                                           const Arithmetic& arithmetic) {
    return follows_the_arithmetic(source->values[i], value, arithmetic);
  };
  setup.output(contract::kResult, x.extent, Poison::Finite, target);
  setup.check(std::move(check));
}

const Registration kRegistration([] {
  return Operation{
      "convert",
      "x or a in another type",
      "exact",
      number_types(),
      {Parameter::choice("to", "the result's type", {"f32", "f64", "i32", "i64", "u32"})},
      [](const Case& c) {
        Signature signature = on_vector_or_matrix(c);
        signature.result_type = scalar_type_named(c.parameters.text("to"));
        return signature;
      },
      prepare,
      {}};
});

}  // namespace vclcheck::ops::convert
