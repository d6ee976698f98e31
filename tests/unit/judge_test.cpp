#include "reference/judge.hpp"

#include "reference/layout.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::judge_test {

using Kind = Verdict::Kind;
using Values = std::vector<double>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

DeviceInfo exact_device() {
  DeviceInfo device;
  device.f32_denormals = true;
  return device;
}

/// What a device returns that writes `values` into the first check's buffer, and zero flags.
Response response_with(const Problem& problem, const Values& values) {
  Response response{Outcome::Done, "", problem.request.buffers, {}, {}};
  for (Buffer& buffer : response.buffers) {
    if (problem.writable.count(buffer.name) == 0) continue;
    const Values written = buffer.name == problem.checks.front().name ? values : Values();
    buffer = embed(buffer.name, array_of(buffer.type, extract(buffer).extent, written),
                   buffer.placement);
  }
  return response;
}

Verdict verdict_on(const std::string& body, const Values& values) {
  const Problem problem = prepare(case_of(body), 1);
  return judge(problem, response_with(problem, values), exact_device());
}

TEST(Judge, EveryComparisonPassesTheRightAnswerAndFailsEachKindOfWrongOne) {
  const std::vector<std::pair<std::string, Values>> examples{
      {"op='roundtrip'\nx=[-1.5, 2]", {-1.5, 2}},
      {"op='inverse'\na=[[-4, 1], [-2, 1]]", {-0.5, 0.5, -1, 2}},
      {"op='inverse'\nmethod='cholesky'\na=[[2, 1], [1, 1]]", {1, -1, -1, 2}},
      {"op='solve'\na=[[2, 1], [1, 3]]\ny=[0, 5]", {-1, 2}},
      {"op='lu'\na=[[-4, 1], [-2, 1]]", {-4, 1, 0.5, 0.5}},
      {"op='triangular_solve'\na=[[2, 9], [1, 4]]\ny=[-2, 7]", {-1, 2}},
      {"op='iterative'\na=[[2, 1], [1, 3]]\ny=[0, 5]", {-1, 2}},
      {"op='gemm'\na=[[1, 2]]\nb=[[-3, 4], [-5, 6]]", {-13, 16}},
      {"op='gemm'\na=[[0.5, 2]]\nb=[[-3, 4], [-5, 6]]", {-11.5, 14}},
      {"op='spmv'\na=[[0.5, 0], [0, 2]]\nx=[-3, 4]", {-1.5, 8}},
      {"op='normalize'\nx=[1, 2, 5]", {-1, -0.5, 1}},
      {"op='normalize'\nmethod='l2'\nx=[-3, 4]", {-0.6, 0.8}},
      {"op='elementwise'\nfunction='divide'\nx=[-1, 3]\ny=[3, 4]", {-1.0 / 3, 0.75}},
      {"op='reduce'\nkind='min'\nx=[-2, 3]", {-2}},
      {"op='norm'\nx=[3, -4]", {5}},
      {"op='fft'\nx=[1, 2]", {3, 0, -1, 0}}};
  for (const auto& [body, right] : examples) {
    for (const NamedCase& named : cases_of(body)) {
      SCOPED_TRACE(body + named.id);
      const Problem problem = prepare(named.content, 1);
      const auto kind_with = [&, values = right](std::size_t index, double factor) {
        Values changed = values;
        changed[index] *= factor;
        return judge(problem, response_with(problem, changed), exact_device()).kind;
      };
      EXPECT_EQ(kind_with(0, 1), Kind::Pass);
      for (std::size_t i = 0; i < right.size(); ++i) {
        // NaN, infinity, the wrong sign, another value of the same sign, and a slight error.
        for (const double factor : {kNan, HUGE_VAL, -1.0, 200.0, 1.01}) {
          EXPECT_EQ(kind_with(i, factor),
                    right[i] == 0 && std::isfinite(factor) ? Kind::Pass : Kind::Fail)
              << i << " " << factor;
        }
      }
    }
  }
}

TEST(Judge, AFailureNamesTheWorstElementBothValuesTheErrorAndTheLimit) {
  const Verdict verdict = verdict_on("op='gemm'\ntype='f32'\na=[[0.5]]\nb=[[2, 8]]", {1, 5});
  EXPECT_EQ(
      verdict.reason,
      "result[0, 1] is 5, but the reference has 4; rel_error 0.25, ratio 4.19e+06 > limit 16");
  EXPECT_THAT(verdict.measurement.map.tiles, ElementsAre("06"));
}

TEST(Judge, TheLimitIsInRoundoffsOfTheCasesType) {
  const std::string sum = "op='dot'\ntype='f64'\nx=[0.5]\ny=[2]";
  EXPECT_EQ(verdict_on(sum, {1 + 16 * 0x1p-53}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(sum, {1 + 18 * 0x1p-53}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on("op='dot'\ntype='f64'\nx=[1]\ny=[1]", {1 + 0x1p-52}).kind, Kind::Fail);
}

TEST(Judge, ACountOfDifferencesIsExact) {
  const std::string body = "op='equal'\nx=[1, nan, -3]\ny=[1, nan, -4]";
  EXPECT_EQ(verdict_on(body, {2}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body, {1}).kind, Kind::Fail);
}

TEST(Judge, WhereTheReferenceIsNotFiniteTheDeviceMustBeOfTheSameKind) {
  const std::string body = "op='elementwise'\nfunction='log'\nx=[0, -1]";
  EXPECT_EQ(verdict_on(body, {-HUGE_VAL, kNan}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body, {HUGE_VAL, kNan}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(body, {-HUGE_VAL, 0}).kind, Kind::Fail);
}

TEST(Judge, AnUntouchedOutputFails) {
  const Problem problem = prepare(case_of("op='gemm'\na=[[0]]\nb=[[0]]"), 1);
  EXPECT_EQ(
      judge(problem, {Outcome::Done, "", problem.request.buffers, {}, {}}, exact_device()).kind,
      Kind::Fail);
}

TEST(Judge, ASingularMatrixIsInconclusiveButItsGuardsAndExpectStillCount) {
  const std::string body = "op='inverse'\nview='range'\na=[[1, 2], [2, 4]]\n";
  EXPECT_EQ(verdict_on(body, {1, 2, 3, 4}).kind, Kind::Inconclusive);
  EXPECT_EQ(verdict_on(body + "expect=[[0, 0], [0, 0]]", {1, 2, 3, 4}).kind, Kind::Fail);
  const Problem problem = prepare(case_of(body), 1);
  Response response = response_with(problem, {1, 2, 3, 4});
  response.buffers.back().bytes[0] ^= std::byte{1};
  const Verdict verdict = judge(problem, response, exact_device());
  EXPECT_EQ(verdict.kind, Kind::Fail);
  EXPECT_THAT(verdict.reason,
              HasSubstr("guard around result was changed: element (0, 0) of its parent"));
}

TEST(Judge, AToleranceReplacesTheLimit) {
  const std::string body = "op='scale'\ntype='f32'\nx=[100]\n";
  EXPECT_EQ(verdict_on(body + "tolerance={rel=0.02}", {101}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body + "tolerance={abs=0.02}", {101}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(body + "tolerance={ulp=2}", {100 + 0x1p-16}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body + "tolerance={ulp=1}", {100 + 0x1p-16}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(body + "tolerance={rel=1e9}", {kNan}).kind, Kind::Fail);
}

TEST(Judge, OnlyADeviceWithoutDenormalsMayFlushThem) {
  const Case c = case_of("op='scale'\ntype='f32'\nalpha=1e20\nx=[1e-40]");
  const Problem problem = prepare(c, 1);
  const Problem flushed = prepare(c, 1, Denormals::Flushed);
  EXPECT_EQ(judge(problem, response_with(problem, {0}), exact_device()).kind, Kind::Fail);
  EXPECT_EQ(judge(problem, response_with(problem, {0}), DeviceInfo(), &flushed).kind, Kind::Pass);
  EXPECT_EQ(judge(problem, response_with(problem, {1}), DeviceInfo(), &flushed).kind, Kind::Fail);
}

TEST(Judge, AnIndefiniteMatrixIsReportedWithItsIndex) {
  const Verdict verdict =
      verdict_on("op='inverse'\nmethod='cholesky'\nbatch=3\na=[[2], [4], [-1]]", {0.5, 0.25, 0});
  EXPECT_EQ(verdict.kind, Kind::Fail);
  EXPECT_THAT(verdict.reason, HasSubstr("'not positive definite' of matrix 2"));
}

TEST(Judge, AUniformFloatMatrixOfOrder512GetsAVerdict) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Problem problem =
        prepare(case_of("op='inverse'\ntype='f32'\nn=512\na={gen='uniform'}"), seed);
    EXPECT_EQ(problem.checks.front().inconclusive, "") << seed;
  }
}

}  // namespace vclcheck::judge_test
