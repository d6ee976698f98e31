#include <algorithm>

#include "reference/problem.hpp"
#include "reference/sums.hpp"

namespace vclcheck::ops::reduce {

/// Any of several equally large elements is a right answer.
Check index_of_largest(const std::shared_ptr<const Operand>& operand) {
  const Array& x = operand->values;
  std::size_t first = 0;
  for (std::size_t i = 0; i < x.components(); ++i) {
    if (abs(x[i]) > abs(x[first])) first = i;
  }
  Check check = same_values(one_by_one(first));
  check.also_right = [operand, first](std::size_t, const Wide& index, const Arithmetic&) {
    const Array& values = operand->values;
    return index >= 0 && index < values.components() &&
           abs(values[static_cast<std::size_t>(index)]) == abs(values[first]);
  };
  return check;
}

/// Sum i is over the first `length` + i elements of x.
Summands leading_elements(const Setup& setup, std::size_t length) {
  const Array& x = setup.input("x");
  return {x.components(), all_whole(x),
          [operand = setup.shared("x"), length](std::size_t sum, const auto& take) {
            for (std::size_t i = 0; i < length + sum; ++i) take(operand->values[i]);
          }};
}

void prepare_reduction(Setup& setup) {
  const Array& x = setup.send("x");
  const std::string& kind = setup.parameters().text("kind");
  if (kind == "argmax")
    return setup.scalar_result(index_of_largest(setup.shared("x")), ScalarType::I64);
  if (kind == "sum") {
    Sums sums = Sums::zero(1, 1);
    for (std::size_t i = 0; i < x.components(); ++i) sums.add(0, x[i]);
    return setup.scalar_result(
        summed(std::move(sums), x.type, leading_elements(setup, x.components())), x.type);
  }
  const WideMatrix values = widened(x);
  const auto [low, high] = std::minmax_element(values.data().begin(), values.data().end());
  setup.scalar_result(same_values(one_by_one(kind == "min" ? *low : *high)), x.type);
}

void prepare_scan(Setup& setup) {
  const Array& x = setup.input("x");
  const std::size_t lag = setup.parameters().text("kind") == "exclusive" ? 1 : 0;
  Sums sums = Sums::zero(x.components(), 1);
  for (std::size_t i = lag; i < x.components(); ++i) {
    if (i > 0) {
      sums.value(i, 0) = sums.value(i - 1, 0);
      sums.magnitude(i, 0) = sums.magnitude(i - 1, 0);
    }
    sums.add(i, x[i - lag]);
  }
  Check check = summed(std::move(sums), x.type, leading_elements(setup, 1 - lag));
  if (setup.parameters().flag("in_place")) return setup.update("x", x, std::move(check));
  setup.send("x");
  setup.result(x.extent, std::move(check));
}

void prepare_comparison(Setup& setup) {
  const WideMatrix x = widened(setup.send("x"));
  const WideMatrix y = widened(setup.send("y"));
  const auto before = [](const WideMatrix& a, const WideMatrix& b) {
    return std::lexicographical_compare(a.data().begin(), a.data().end(), b.data().begin(),
                                        b.data().end())
               ? 1
               : 0;
  };
  setup.scalar_result(same_values(one_by_one(before(y, x) - before(x, y))), ScalarType::I32);
}

const Registration kReduce([] {
  return Operation{"reduce",
                   "one number from x",
                   "sum; the others exact",
                   number_types(),
                   {Parameter::choice("kind", "argmax is the index of the largest magnitude",
                                      {"sum", "min", "max", "argmax"}),
                    scalars_parameter()},
                   [](const Case& c) {
                     return Signature{
                         {{"x", Shape::vector("n"),
                           c.parameters.text("kind") == "sum" ? Needs::Nothing : Needs::Finite}},
                         Shape::scalar()};
                   },
                   prepare_reduction,
                   [](Case& c) {
                     require_size(c, "n", c.parameters.text("kind") == "sum" ? 0 : 1, kMaxElements);
                   }};
});

const Registration kScan([] {
  return Operation{"scan",
                   "the prefix sums of x",
                   "sum",
                   number_types(),
                   {Parameter::choice("kind", "whether an element counts towards its own sum",
                                      {"inclusive", "exclusive"}),
                    Parameter::flag("in_place", "overwrite x")},
                   [](const Case& /*c*/) {
                     return Signature{{{"x", Shape::vector("n")}}, Shape::vector("n")};
                   },
                   prepare_scan,
                   {}};
});

const Registration kCompare([] {
  return Operation{
      "compare",
      "-1, 0 or 1: the lexicographic order of x (length n) and y (length m), through iterators",
      "exact",
      number_types(),
      {},
      [](const Case& /*c*/) {
        return Signature{{{"x", Shape::vector("n")}, {"y", Shape::vector("m")}}, Shape::scalar()};
      },
      prepare_comparison,
      {}};
});

}  // namespace vclcheck::ops::reduce
