// Times plain uBLAS beside generating, referencing and judging, for the cases of one file.

#include <fmt/format.h>

#include "benchmarks/timing.hpp"
#include "harness/suite/suite.hpp"
#include "protocol/system/system.hpp"
#include "reference/algebra/solve.hpp"
#include "reference/cases/operation.hpp"
#include "reference/judge/judge.hpp"
#include "reference/packing.hpp"

namespace vclcheck {
namespace {

/// Times the baseline, and leaves its result in `exact`.
double plain_seconds(const Case& c, WideMatrix& exact) {
  const Inputs inputs = make_inputs(c, 1);
  const Array& a = inputs.at("a").values;
  if (!c.has("b"))
    return seconds_of([&] { exact = plain_solve(a, identity(a.type, a.extent.rows)).x; });
  const WideMatrix left = widened(a);
  const WideMatrix right = widened(inputs.at("b").values);
  return seconds_of([&] { exact = ublas::prod(left, right); });
}

void measure_case(const Case& c) {
  WideMatrix exact;
  const double plain = plain_seconds(c, exact);
  const Problem first = prepare(c, 1);
  Response answer{Outcome::Done, "", pack(first, {}).buffers, {}, {}};
  for (Buffer& buffer : answer.buffers) {
    if (buffer.source) buffer.bytes = *std::exchange(buffer.source, {})();
  }
  Buffer& result = answer.buffers.back();
  result = embed(result.name, rounded(exact, c.type, Extent::matrix(exact.size1(), exact.size2())),
                 result.placement);

  Response response;
  const double fast =
      median_seconds([&] { response = answer; },
                     [&] {
                       const Problem problem = prepare(c, 1);
                       if (judge(problem, pack(problem, {}), std::move(response), {}).kind !=
                           Verdict::Kind::Pass) {
                         throw std::logic_error("the plain result did not pass");
                       }
                     });
  const Wide distance =
      largest_finite(first.checks.front().reference - exact) / largest_finite(exact);
  fmt::print("{} {} {}\n", plain, fast, static_cast<double>(distance));
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) try {
  vclcheck::os::keep_freed_memory();
  for (const auto& named : vclcheck::read_cases({std::vector(argv, argv + argc).at(1), "bench"})) {
    vclcheck::measure_case(named.content);
  }
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
