#include <algorithm>

#include "reference/problem.hpp"

namespace vclcheck::ops::norm {

Check expected_norm(const Array& x, const std::string& kind) {
  const bool squares = kind == "l2" || kind == "frobenius";
  Sums sums = Sums::zero(1, 1);
  Wide largest = 0;
  for (std::size_t i = 0; i < x.components(); ++i) {
    sums.add(0, squares ? Wide(x[i] * x[i]) : Wide(abs(x[i])));
    if (abs(x[i]) > largest || isnan(x[i])) largest = abs(x[i]);
  }
  if (kind == "inf") return same_values(one_by_one(largest));
  if (!squares) return summed(std::move(sums), x.type, x.components(), all_whole(x));

  // The root halves the sum's relative error, and may itself be off by 3 ulp, which is 6 u.
  const Wide sum = sums.value(0, 0);
  const bool exact_sum = all_whole(x) && sum * format_of(x.type).roundoff <= 1;
  const double limit = exact_sum ? 8 : std::max(16.0, static_cast<double>(x.components()) / 2 + 8);
  return within_roundoffs(one_by_one(sqrt(sum)), x.type, limit);
}

const Registration kRegistration([] {
  return Operation{
      "norm",
      "a norm of x, or the Frobenius norm of a",
      "l1: sum. inf: exact. l2, frobenius: max(16, n/2 + 8) roundoffs, or 8 if the sum is exact",
      real_types(),
      {Parameter::choice("kind", "l2 for x and frobenius for a, if not given",
                         {"l1", "l2", "inf", "frobenius"})
           .without_default(),
       scalars_parameter()},
      [](const Case& c) {
        return Signature{on_vector_or_matrix(c).operands, Shape::scalar()};
      },
      [](Setup& setup) {
        setup.scalar_result(
            expected_norm(setup.send(setup.first_name()), setup.parameters().text("kind")),
            setup.type());
      },
      [](Case& c) {
        c.parameters.values.emplace("kind", std::string(c.has("a") ? "frobenius" : "l2"));
        if (c.has("a") != (c.parameters.text("kind") == "frobenius"))
          throw CaseError("kind", "a matrix takes frobenius, and a vector l1, l2 or inf");
      }};
});

}  // namespace vclcheck::ops::norm
