#include "reference/problem.hpp"

// Conversions round to nearest, or towards zero into an integer, and so have one right result.
namespace vclcheck::ops::convert {

void prepare(Setup& setup) {
  const Array& x = setup.send("x");
  const ScalarType target = scalar_type_named(setup.parameters().text("to")).value();
  const Format format = format_of(target);
  WideMatrix values = widened(x);
  bool defined = true;
  for (Wide& value : values.data()) {
    if (!is_integer(target)) continue;
    value = trunc(value);
    if (value >= format.lowest && value <= format.highest) continue;
    defined = false;
    value = 0;
  }
  // With a zero unit, only a flushed denormal may differ.
  Check check = within(widened(rounded(values, target, x.extent)), 1, 0);
  if (!defined)
    check.inconclusive = "a value does not fit the target type, so its conversion is undefined";
  setup.writable("result", poisoned(target, x.extent, Poison::Finite));
  setup.check(std::move(check));
}

const Registration kRegistration([] {
  return Operation{
      "convert",
      "x in another type",
      "exact",
      number_types(),
      {Parameter::choice("to", "the result's type", {"f32", "f64", "i32", "i64", "u32"})},
      [](const Case& /*c*/) {
        return Signature{{{"x", Shape::vector("n")}}, Shape::vector("n")};
      },
      prepare,
      {}};
});

}  // namespace vclcheck::ops::convert
