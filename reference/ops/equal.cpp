#include <algorithm>

#include "protocol/ops/reductions.hpp"
#include "reference/problem.hpp"

// The count is exact. Only where a pair lies so close to the threshold that the comparison's own
// two roundings decide it, both answers are right.
namespace vclcheck::ops::equal {

struct Count {
  std::size_t exact = 0;
  std::size_t fewest = 0;
  std::size_t most = 0;
};

/// `Real` is the type in which the device compares relatively.
template <typename Real>
Count count_differences(const Array& a, const Array& b, const std::optional<double>& epsilon) {
  Count count;
  for (std::size_t i = 0; i < a.components(); ++i) {
    bool differs = a[i] != b[i];
    bool differs_rounded = differs;
    if (differs && epsilon && isfinite(a[i]) && isfinite(b[i])) {
      const Wide gap = abs(a[i] - b[i]);
      const Wide size = std::max<Wide>(abs(a[i]), abs(b[i]));
      differs = gap > *epsilon * size;
      differs_rounded =
          static_cast<Real>(gap) > static_cast<Real>(*epsilon) * static_cast<Real>(size);
    }
    count.exact += differs ? 1 : 0;
    count.fewest += differs && differs_rounded ? 1 : 0;
    count.most += differs || differs_rounded ? 1 : 0;
  }
  return count;
}

using Mode = contract::Equal::Mode;

void prepare(Setup& setup, const contract::Equal& call) {
  const Array& a = setup.send(call.first());
  const Array& b = setup.send(call.second());
  const auto epsilon = call.mode == Mode::Relative ? std::optional(call.epsilon) : std::nullopt;
  const Count count = setup.type() == ScalarType::F64 ? count_differences<double>(a, b, epsilon)
                                                      : count_differences<float>(a, b, epsilon);
  Check check = same_values(one_by_one(count.exact));
  check.also_right = [count](std::size_t, const Wide& value, const Arithmetic&) {
    return value >= count.fewest && value <= count.most;
  };
  setup.scalar_result(std::move(check), ScalarType::U32);
}

const Registration kRegistration([] {
  return Operation{
      "equal",
      "the number of elements in which a and b, or x and y, differ",
      "exact",
      number_types(),
      {Parameter::choice<Mode>("mode", "exact is by value, so NaN differs from everything"),
       Parameter::real("epsilon", "finite values are equal within epsilon max(abs(a), abs(b))",
                       std::nullopt, 0, 1e6)
           .only_with("mode", Mode::Relative)},
      [](const Case& c) {
        return Signature{on_two_vectors_or_matrices(c).operands, Shape::scalar()};
      },
      prepare,
      [](Case& c) {
        if (c.parameters.text("mode") == "relative" && !c.parameters.has("epsilon"))
          throw CaseError("epsilon", "is missing: mode = \"relative\" needs it");
      }};
});

}  // namespace vclcheck::ops::equal
