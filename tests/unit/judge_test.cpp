#include <fmt/format.h>

#include "reference/algebra/solve.hpp"
#include "reference/algebra/textbook.hpp"
#include "tests/unit/judging.hpp"

namespace vclcheck::judge_test {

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

TEST(Judge, WhereTheReferenceIsNotFiniteTheDeviceMustBeOfTheSameKind) {
  const std::string body = "op='elementwise'\nfunction='log'\nx=[0, -1]";
  EXPECT_EQ(verdict_on(body, {-HUGE_VAL, kNan}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body, {HUGE_VAL, kNan}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(body, {-HUGE_VAL, 0}).kind, Kind::Fail);
}

TEST(Judge, TheNormOfAnInfinityAndANanMayBeEither) {
  const std::string norm = "op='norm'\ntype='f64'\nkind='l2'\n";
  EXPECT_EQ(verdict_on(norm + "x=[inf, nan]", {HUGE_VAL}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(norm + "x=[inf, nan]", {kNan}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(norm + "x=[inf, nan]", {1}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(norm + "x=[1, nan]", {HUGE_VAL}).kind, Kind::Fail);
}

TEST(Judge, ComplexScalingMaySpreadWhatIsNotFiniteToTheOtherPartAlone) {
  const std::string gemv = "op='gemv'\ntype='c32'\na=[[1e30], [1]]\nx=[1e30]";
  EXPECT_NE(verdict_on(gemv, {HUGE_VAL, kNan, 1e30, 0}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on(gemv, {HUGE_VAL, kNan, 1e30, kNan}).kind, Kind::Fail);

  const Case transpose = case_of("op='transpose'\ntype='c64'\na=[[{re=2, im=inf}]]");
  Habits scaling;
  scaling.transposes_by_scaling = true;
  EXPECT_EQ(verdict_of(prepare(transpose, 1, scaling), Values{kNan, HUGE_VAL}).kind, Kind::Pass);
  EXPECT_EQ(verdict_of(prepare(transpose, 1, scaling), Values{3, HUGE_VAL}).kind, Kind::Fail);
  EXPECT_EQ(verdict_of(prepare(transpose, 1), Values{kNan, HUGE_VAL}).kind, Kind::Fail);
}

TEST(Judge, OnlyALibraryThatPromisesItMustFindTheFirstOfTwoLargestElements) {
  const Case argmax = case_of("op='reduce'\nkind='argmax'\nx=[1, -3, 3]");
  Habits blas;
  blas.finds_first_of_ties = true;
  EXPECT_EQ(verdict_of(prepare(argmax, 1, blas), Values{1}).kind, Kind::Pass);
  EXPECT_EQ(verdict_of(prepare(argmax, 1, blas), Values{2}).kind, Kind::Fail);
  EXPECT_EQ(verdict_of(prepare(argmax, 1), Values{2}).kind, Kind::Pass);
}

TEST(Judge, EachAnswerOfSeveralCallersIsJudged) {
  const Problem problem = prepare(case_of("op='dot'\ntype='f32'\nx=[0.1, 0.7]\ny=[1, 1]"), 1);
  const auto verdict_for = [&](double alone, const std::vector<double>& others) {
    Response response = response_with(problem, Values{alone});
    for (const double other : others)
      response.other_answers.push_back(response_with(problem, Values{other}).buffers);
    return verdict_of(problem, response);
  };
  EXPECT_EQ(verdict_for(0.8, {0.80000007}).kind, Kind::Pass);
  EXPECT_EQ(verdict_for(0.9, {0.8}).kind, Kind::Fail);
  EXPECT_THAT(verdict_for(0.8, {0.80000007, 0.9, 0.79999995}).reason,
              testing::HasSubstr("no other thread"));
}

TEST(Judge, EqualTermsMayBeAddedBeforeOrAfterTheyAreScaled) {
  constexpr int kLength = 500;
  for (int step = 1; step <= 40; ++step) {
    const float term = 0.0123F * static_cast<float>(step);
    const float alpha = 1.7F;
    float plain = 0;
    float scaled = 0;
    for (int i = 0; i < kLength; ++i) {
      plain += term;
      scaled += alpha * term;
    }
    for (const char* op : {"gemv", "spmv"}) {
      const std::string body = fmt::format(
          "op='{}'\ntype='f32'\nm=1\nn={}\nalpha=1.7\na={{gen='constant', value=1}}\n"
          "x={{gen='constant', value={}}}",
          op, kLength, double{term});
      EXPECT_EQ(verdict_on(body, {alpha * plain}).kind, Kind::Pass) << body;
      EXPECT_EQ(verdict_on(body, {scaled}).kind, Kind::Pass) << body;
      EXPECT_EQ(verdict_on(body, {scaled * 1.0001}).kind, Kind::Fail) << body;
    }
  }
}

TEST(Judge, CgIsJudgedOnlyForASymmetricDefiniteMatrix) {
  const auto verdict_for = [](const std::string& matrix) {
    return verdict_on("op='iterative'\ntype='f32'\nresidual=0.01\ny=[1, 2]\na=" + matrix, {0, 0});
  };
  EXPECT_EQ(verdict_for("[[4, 1], [1, 3]]").kind, Kind::Fail);
  EXPECT_EQ(verdict_for("[[-4, 1], [1, -3]]").kind, Kind::Fail);
  EXPECT_EQ(verdict_for("[[4, 1], [1.000001, 3]]").kind, Kind::Fail);
  EXPECT_THAT(verdict_for("[[4, 1], [0.5, 3]]").reason, testing::HasSubstr("symmetric"));
  EXPECT_THAT(verdict_for("[[4, 1], [1, -3]]").reason, testing::HasSubstr("definite"));
}

TEST(Judge, GmresIsNotJudgedWhereACorrectOneMayStall) {
  const std::string gmres = "op='iterative'\ntype='f32'\nmethod='gmres'\n";
  const std::string short_cycles =
      gmres + "restart=1\nn=50\na={gen='sparse_dominant'}\ny={gen='uniform'}\n";
  EXPECT_EQ(verdict_on(short_cycles + "residual=1e-4", Values(50)).kind, Kind::Fail);
  EXPECT_THAT(verdict_on(short_cycles + "residual=1e-16", Values(50)).reason,
              testing::HasSubstr("does not converge"));
  const std::string diagonal =
      gmres + "residual=0.01\ny=[1, 0.7, 0.3]\na=[[1, 0, 0], [0, 1e-2, 0], [0, 0, ";
  EXPECT_EQ(verdict_on(diagonal + "1e-3]]", {0, 0, 0}).kind, Kind::Fail);
  EXPECT_THAT(verdict_on(diagonal + "1e-9]]", {0, 0, 0}).reason,
              testing::HasSubstr("as large as the right-hand side"));
}

TEST(Judge, AFiniteResultIsAWrongValueHoweverFarOffItIs) {
  const std::string sum = "op='dot'\ntype='f64'\nx=[1e-300]\ny=[1]";
  EXPECT_EQ(verdict_on(sum, {1e300}).flaw, Verdict::Flaw::WrongValue);
  EXPECT_EQ(verdict_on(sum, {HUGE_VAL}).flaw, Verdict::Flaw::NotFinite);
}

TEST(Judge, BicgstabIsNotJudgedWhereRoundingSteersIt) {
  const auto kind_for = [](const std::string& matrix) {
    return verdict_on(
        "op='iterative'\ntype='f32'\nmethod='bicgstab'\nn=5\ny={gen='uniform'}\na=" + matrix,
        {0, 0, 0, 0, 0});
  };
  EXPECT_THAT(kind_for("{gen='hilbert'}").reason, testing::HasSubstr("rounding steers"));
  EXPECT_EQ(kind_for("{gen='diag_dominant'}").kind, Kind::Fail);
}

TEST(Judge, AnInverseWithoutPivotingIsRightWherePivotingWouldMixScales) {
  const Case c = case_of(
      "op='inverse'\ntype='f64'\npivot='none'\nn=33\na={gen='wide_integers', signs='positive'}");
  Habits habits;
  habits.pivots = false;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    const Problem problem = prepare(c, seed, habits);
    const Array& a = *problem.parcels.front().values;
    const Array x = solve_in_own_precision(a, identity(a.type, 33));
    if (!problem.note.empty()) continue;  // It needs pivoting.
    EXPECT_NE(verdict_of(problem, values_of(x)).kind, Kind::Fail) << seed;
  }
}

TEST(Judge, ADenormalSolutionWithoutPivotingMayLoseWhatLargeMultipliersMagnify) {
  const Case c = case_of(
      "op='solve'\ntype='f64'\npivot='none'\nn=8\nk=4\na={gen='composed', mix='rows', "
      "dominant=true}\n"
      "b={gen='composed', structure='lower', mix='far', near='denormal'}");
  Habits habits;
  habits.pivots = false;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    const Inputs inputs = make_inputs(c, seed);
    const Array factors = textbook::factors(inputs.at("a").values, textbook::kForms.front());
    const Array& b = inputs.at("b").values;
    Values x(b.components());
    for (std::size_t j = 0; j < 4; ++j) {
      Array z = gather(b, Extent::vector(8), [j](auto i, auto) { return 4 * i + j; });
      for (const bool lower : {true, false})
        z = textbook::substituted(factors, {lower, lower}, z, textbook::kForms.front());
      for (std::size_t i = 0; i < 8; ++i) x[4 * i + j] = static_cast<double>(z[i]);
    }
    EXPECT_NE(verdict_of(prepare(c, seed, habits), x).kind, Kind::Fail) << seed;
  }
}

TEST(Judge, FactorsWithoutPivotingAreNotJudgedAfterAPivotThatIsAllRounding) {
  const Case c = case_of(
      "op='lu'\ntype='f32'\npivot='none'\na=[[0.87500727, 0.87515688, 0.87476659], "
      "[0.87500727, 0.87515688, 0.87476659], [0.87492943, 0.8751294, 0.87497604]]");
  Habits habits;
  habits.pivots = false;
  EXPECT_EQ(verdict_of(prepare(c, 1, habits), Values(9, HUGE_VAL)).kind, Kind::Inconclusive);
}

TEST(Judge, AComputedNanIsNoUnwrittenResult) {
  EXPECT_EQ(verdict_on("op='dot'\ntype='f64'\nx=[1]\ny=[1]", {kNan}).flaw,
            Verdict::Flaw::NotFinite);
}

TEST(Judge, AnUntouchedOutputFails) {
  const Problem problem = prepare(case_of("op='gemm'\na=[[0]]\nb=[[0]]"), 1);
  EXPECT_EQ(verdict_of(problem, Response{Outcome::Done, "", pack(problem, {}).buffers, {}, {}},
                       exact_device())
                .kind,
            Kind::Fail);
}

TEST(Judge, ASingularMatrixIsInconclusiveButItsGuardsAndExpectStillCount) {
  const std::string body = "op='inverse'\nview='range'\na=[[1, 2], [2, 4]]\n";
  EXPECT_EQ(verdict_on(body, {1, 2, 3, 4}).kind, Kind::Inconclusive);
  EXPECT_EQ(verdict_on(body + "expect=[[0, 0], [0, 0]]", {1, 2, 3, 4}).kind, Kind::Fail);
  const Problem problem = prepare(case_of(body), 1);
  Response response = response_with(problem, Values{1, 2, 3, 4});
  response.buffers.back().bytes[0] ^= std::byte{1};
  const Verdict verdict = verdict_of(problem, response, exact_device());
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

TEST(Judge, ARatioExcusesNoElementOfAnExactCheck) {
  const std::string tolerance = "\ntolerance={ratio=1}";
  EXPECT_EQ(verdict_on("op='norm'\nkind='inf'\nx=[1, nan, 2]" + tolerance, {2}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on("op='roundtrip'\nx=[1, 2]" + tolerance, {1, 3}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on("op='roundtrip'\nx=[1, 2]" + tolerance, {1, 2}).kind, Kind::Pass);
}

TEST(Judge, AToleranceAndTheFiguresCoverEveryOutput) {
  const std::string body = "op='rotate'\ntype='f32'\nalpha=0.5\nx=[2]\ny=[2]\n";
  const Answer slightly_off{{"x", {1}}, {"y", {1 + 0x1p-22}}};
  const Verdict verdict = verdict_on_all(body, slightly_off);
  EXPECT_EQ(verdict.kind, Kind::Pass);
  EXPECT_EQ(verdict.measurement.rel_error, 0x1p-22);
  EXPECT_THAT(verdict.measurement.ratio, DoubleNear(4, 1e-9));
  EXPECT_EQ(verdict_on_all(body + "tolerance={ulp=1}", slightly_off).kind, Kind::Fail);
  EXPECT_EQ(verdict_on_all(body + "tolerance={rel=0.02}", {{"x", {1}}, {"y", {1.01}}}).kind,
            Kind::Pass);
}

TEST(Judge, EveryVerdictSaysHowManyDigitsItGuarantees) {
  const std::string dot = "op='dot'\ntype='f32'\ny=[1, 1]\n";
  EXPECT_THAT(verdict_on(dot + "x=[0.5, 1]", {1.5}).digits, DoubleNear(20 * std::log10(2), 1e-6));
  EXPECT_EQ(verdict_on(dot + "x=[2, 1]", {3}).digits, HUGE_VAL);
  EXPECT_THAT(verdict_on(dot + "x=[2, 1]\ntolerance={rel=0.01}", {3}).digits, DoubleNear(2, 1e-9));
}

TEST(Judge, UnderOneDigitIsInconclusiveButAResultOutsideTheBoundStillFails) {
  const std::string cancels = "op='dot'\ntype='f32'\ny=[1, 1]\nx=[40000.5, -40000]";
  EXPECT_EQ(verdict_on(cancels, {0.5}).kind, Kind::Inconclusive);
  EXPECT_EQ(verdict_on(cancels, {kNan}).kind, Kind::Fail);
  EXPECT_EQ(verdict_on("op='scale'\nx=[1]\ntolerance={rel=0.5}", {1}).kind, Kind::Inconclusive);
  const std::string gemm = "op='gemm'\ntype='f32'\nn=2\nb={gen='uniform', near='underflow'}\n";
  for (const char* a : {"near='underflow'", "scale=1e-60", "low=1e-60, high=2e-60"}) {
    EXPECT_EQ(verdict_on(gemm + "a={gen='uniform', " + a + "}", {0, 0, 0, 0}).kind,
              Kind::Inconclusive)
        << a;
  }
  EXPECT_EQ(verdict_on(gemm + "a={gen='constant', value=0}", {0, 0, 0, 0}).kind, Kind::Pass);
}

TEST(Judge, ExpectIsHeldAgainstWhatTheDeviceReturned) {
  const std::string tie = "op='reduce'\nkind='argmax'\nx=[1, 5, 5]\n";
  EXPECT_EQ(verdict_on(tie, {2}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(tie + "expect=2", {2}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(tie + "expect=1", {2}).flaw, Verdict::Flaw::Unexpected);
}

TEST(Judge, ExpectInheritsNoBoundThatAdmitsAPlainlyDifferentValue) {
  const std::string sum = "op='reduce'\ntype='f32'\nn=400000\nx={gen='constant', value=0.1}\n";
  EXPECT_EQ(verdict_on(sum, {40200}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(sum + "expect=40000", {40001}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(sum + "expect=40200", {40001}).kind, Kind::Fail);
}

TEST(Judge, ABadMatrixOfABatchWaivesOnlyItself) {
  const std::string body =
      "op='inverse'\nmethod='cholesky'\ntype='f32'\nbatch=2\na=[[1, 1], [1, 1.0000001], [2, 0], "
      "[0, 4]]";
  const Verdict verdict = verdict_on(body, {kNan, 0, 0, 0, 0.5, 0, 0, 0.25});
  EXPECT_EQ(verdict.kind, Kind::Pass);
  EXPECT_THAT(verdict.reason, HasSubstr("matrix 0 of the batch is too ill-conditioned"));
  EXPECT_EQ(verdict_on(body, {kNan, 0, 0, 0, 0.5, 0, 0, 0.26}).kind, Kind::Fail);
}

TEST(Judge, ASolversFailureNamesItsBudget) {
  EXPECT_THAT(verdict_on("op='iterative'\na=[[2, 0], [0, 2]]\ny=[1, 1]", {0, 0}).reason,
              HasSubstr("was allowed 23 iterations, where the same method on the host needs 1"));
}

TEST(Judge, AFailureHasAKind) {
  const std::string body = "op='scale'\nx=[1]";
  EXPECT_EQ(verdict_on(body, {1.001}).flaw, Verdict::Flaw::Inaccurate);
  EXPECT_EQ(verdict_on(body, {2}).flaw, Verdict::Flaw::WrongValue);
  EXPECT_EQ(verdict_on(body, {kNan}).flaw, Verdict::Flaw::NotFinite);
}

TEST(Judge, OnlyADeviceWithoutDenormalsMayFlushThem) {
  const Case c = case_of("op='scale'\ntype='f32'\nalpha=1e20\nx=[1e-40]");
  const Problem problem = prepare(c, 1);
  const Problem flushed = prepare(c, 1, {}, Denormals::Flushed);
  EXPECT_EQ(verdict_of(problem, Values{0}).kind, Kind::Fail);
  EXPECT_EQ(verdict_of(problem, response_with(problem, Values{0}), DeviceInfo(), &flushed).kind,
            Kind::Pass);
  EXPECT_EQ(verdict_of(problem, response_with(problem, Values{1}), DeviceInfo(), &flushed).kind,
            Kind::Fail);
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
