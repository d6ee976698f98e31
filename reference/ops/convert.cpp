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

/// Cuts the values to whole numbers, and marks those outside [lowest, highest], which become zero.
void truncate(WideMatrix& values, const Wide& lowest, const Wide& highest,
              std::vector<bool>& undefined) {
  for (std::size_t i = 0; i < undefined.size(); ++i) {
    const Wide whole = trunc(values.data()[i]);
    undefined[i] = undefined[i] || !(whole >= lowest && whole <= highest);
    values.data()[i] = undefined[i] ? Wide(0) : whole;
  }
}

void prepare(Setup& setup, const contract::Convert& call) {
  const Array& x = setup.send(call.first());
  const ScalarType target = scalar_type_named(setup.parameters().text("to")).value();
  const Format format = format_of(target);
  WideMatrix values = widened(x);
  std::vector<bool> undefined(x.components());
  if (call.via_u64) truncate(values, 0, format_of(ScalarType::I64).highest, undefined);
  if (is_integer(target)) truncate(values, format.lowest, format.highest, undefined);
  Check check = same_values(widened(rounded(values, target, x.extent)));
  check.waive(std::move(undefined),
              "a value does not fit the target type, so its conversion is undefined");
  check.also_right = [source = setup.shared(call.first()), cuts = call.via_u64](
                         std::size_t i, const Wide& value, const Arithmetic& arithmetic) {
    const Wide given = source->values[i];
    return follows_the_arithmetic(cuts ? Wide(trunc(given)) : given, value, arithmetic);
  };
  setup.output(contract::kResult, x.extent, Poison::Finite, target);
  if (call.via_u64)
    setup.output(contract::Convert::kUnsigned, x.extent, Poison::Finite, ScalarType::I64);
  setup.check(std::move(check));
}

const Registration kRegistration([] {
  return Operation{
      "convert",
      "x or a in another type",
      "exact",
      number_types(),
      {Parameter::choice("to", "the result's type", {"f32", "f64", "i32", "i64", "u32"}),
       Parameter::flag("via_u64", "convert to an unsigned 64-bit integer first")},
      [](const Case& c) {
        Signature signature = on_vector_or_matrix(c);
        signature.result_type = scalar_type_named(c.parameters.text("to"));
        return signature;
      },
      prepare,
      {}};
});

}  // namespace vclcheck::ops::convert
