#include <algorithm>

#include "protocol/ops/reductions.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/judge/sums.hpp"
#include "reference/problem.hpp"

namespace vclcheck::ops::reduce {

using contract::kX, contract::Reduce, contract::Scan;

/// Any of several equally large elements is a right answer, unless the library promises the first.
/// The size of a complex one is rounded.
Check index_of_largest(const std::shared_ptr<const Array>& x, bool must_be_first) {
  const auto size = [x](std::size_t i) -> Wide {
    const WideScalar value = WideScalar::at(*x, i);
    return abs(value.re) + abs(value.im);
  };
  std::size_t first = 0;
  for (std::size_t i = 0; i < x->extent.count(); ++i) {
    if (size(i) > size(first)) first = i;
  }
  const Wide enough =
      size(first) * (1 - (is_complex(x->type) ? 2 * format_of(x->type).roundoff : 0));
  Check check = same_values(one_by_one(first));
  check.also_right = [=, count = x->extent.count()](std::size_t, const Wide& index,
                                                    const Arithmetic&) {
    if (!(index >= 0 && index < count)) return false;
    const auto given = static_cast<std::size_t>(index);
    for (std::size_t earlier = 0; must_be_first && earlier < given; ++earlier) {
      if (size(earlier) >= size(given)) return false;
    }
    return size(given) >= enough;
  };
  if (const Format format = format_of(x->type); is_integer(x->type) && size(first) > format.highest)
    check.inconclusive = "the largest magnitude overflows " + std::string(name_of(x->type));
  return check;
}

Check sum_of(const std::shared_ptr<const Array>& x) {
  const std::size_t parts = components_in(x->type);
  const Terms terms = [x, parts](std::size_t part, const auto& take) {
    for (std::size_t i = part; i < x->components(); i += parts) take((*x)[i]);
  };
  Sums sums = Sums::zero(1, parts);
  for (std::size_t part = 0; part < parts; ++part)
    terms(part, [&](const Wide& term) { sums.add(part, term); });
  return summed(std::move(sums), x->type, {x->extent.count(), all_whole(*x), terms});
}

void prepare_reduction(Setup& setup, const Reduce& call) {
  const Array& x = setup.send(kX);
  if (call.kind == Reduce::Kind::Argmax)
    return setup.scalar_result(
        index_of_largest(setup.shared_input(kX), setup.habits().finds_first_of_ties),
        ScalarType::I64);
  if (call.kind == Reduce::Kind::Sum)
    return setup.scalar_result(sum_of(setup.shared_input(kX)), x.type);
  const WideMatrix values = widened(x);
  const auto [low, high] = std::minmax_element(values.data().begin(), values.data().end());
  setup.scalar_result(same_values(one_by_one(call.kind == Reduce::Kind::Min ? *low : *high)),
                      x.type);
}

void prepare_scan(Setup& setup, const Scan& call) {
  const Array& x = setup.input(kX);
  const std::size_t lag = call.kind == Scan::Kind::Exclusive ? 1 : 0;
  Sums sums = Sums::zero(x.components(), 1);
  for (std::size_t i = lag; i < x.components(); ++i) {
    if (i > 0) {
      sums.value(i, 0) = sums.value(i - 1, 0);
      sums.magnitude(i, 0) = sums.magnitude(i - 1, 0);
    }
    sums.add(i, x[i - lag]);
  }
  const auto terms = [values = setup.shared_input(kX), lag](std::size_t sum, const auto& take) {
    for (std::size_t i = lag; i <= sum; ++i) take((*values)[i - lag]);
  };
  Check check = summed(std::move(sums), x.type, {x.components(), all_whole(x), terms});
  if (call.in_place) return setup.update(kX, x, std::move(check));
  setup.send(kX);
  setup.result(x.extent, std::move(check));
}

void prepare_comparison(Setup& setup, const contract::Compare& /*call*/) {
  const WideMatrix x = widened(setup.send(kX));
  const WideMatrix y = widened(setup.send(contract::kY));
  const auto before = [](const WideMatrix& a, const WideMatrix& b) {
    return std::lexicographical_compare(a.data().begin(), a.data().end(), b.data().begin(),
                                        b.data().end())
               ? 1
               : 0;
  };
  setup.scalar_result(same_values(one_by_one(before(y, x) - before(x, y))), ScalarType::I32);
}

const Registration kReduce([] {
  return Operation{
      "reduce",
      "one number from x",
      "sum; the others exact",
      with_complex(number_types()),
      {Parameter::choice<Reduce::Kind>(
           "kind",
           "argmax is the index of the largest magnitude, or of the largest abs(re) + abs(im)"),
       scalars_parameter()},
      [](const Case& c) {
        const Reduce::Kind kind = contract::read<Reduce>(c.parameters).kind;
        Signature signature{
            {{kX, Shape::vector("n"), kind == Reduce::Kind::Sum ? Needs::Nothing : Needs::Finite}},
            Shape::scalar()};
        // An index is a number of the host, and asks no 64-bit integers of the device.
        if (kind == Reduce::Kind::Argmax) signature.result_type = ScalarType::U32;
        return signature;
      },
      prepare_reduction,
      [](Case& c) {
        const Reduce::Kind kind = contract::read<Reduce>(c.parameters).kind;
        require_size(c, "n", kind == Reduce::Kind::Sum ? 0 : 1, kMaxElements);
        if (is_complex(c.type) && (kind == Reduce::Kind::Min || kind == Reduce::Kind::Max))
          throw CaseError("kind", "complex values have no order");
      }};
});

const Registration kScan([] {
  return Operation{
      "scan",
      "the prefix sums of x",
      "sum",
      number_types(),
      {Parameter::choice<Scan::Kind>("kind", "whether an element counts towards its own sum"),
       Parameter::flag("in_place", "overwrite x").incidental()},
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
