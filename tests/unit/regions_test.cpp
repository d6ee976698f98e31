#include <ctime>

#include "harness/findings/facts.hpp"
#include "harness/findings/known_issues.hpp"
#include "tests/unit/judging.hpp"

namespace vclcheck::regions_test {

KnownIssues issue_with(const std::string& keys) {
  return parse_known_issues("[[issue]]\nreason='r'\nstatus='fail'\n" + keys, "k.toml");
}

bool covers(const std::string& keys, const std::string& body) {
  const Case c = case_of(body);
  const Problem problem = prepare(c, 1);
  const KnownIssues issues = issue_with(keys);
  return Expectation(issues, "f/c", c, {{{"viennacl"}, {}}}, 1, &problem).any() != nullptr;
}

TEST(Regions, HoldByOperationAndType) {
  EXPECT_TRUE(covers("op=['norm', 'copy']\ntype='f32'", "op='copy'\ntype='f32'\nx=[1]"));
  EXPECT_FALSE(covers("op='norm'\ntype='f32'", "op='copy'\ntype='f32'\nx=[1]"));
  EXPECT_FALSE(covers("op='copy'\ntype='f32'", "op='copy'\ntype='f64'\nx=[1]"));
}

TEST(Regions, HoldWhereAllConditionsOfOneTableDo) {
  const std::string norm = "op='norm'\nkind='l1'\nview='range'\nx=[1, -2.5, 0, 4, 5, 6]";
  const std::vector<std::pair<std::string, bool>> conditions{
      {"{n=6, kind='l1'}", true},
      {"{n=6, kind='l2'}", false},
      {"[{n=5}, {kind=['inf', 'l1']}]", true},
      {"{n={min=6, max=6}}", true},
      {"{n={min=7}}", false},
      {"{n={max=5}}", false},
      {"{n={multiple_of=3}}", true},
      {"{n={multiple_of=4}}", false},
      {"{n={multiple_of=4, remainder=2}}", true},
      {"{n={power_of_two=false}}", true},
      {"{n={power_of_two=true}}", false},
      {"{view={not='full'}}", true},
      {"{view={not=['full', 'range']}}", false},
      {"{x=true, a=false}", true},
      {"{m={min=0}}", false},
      {"{x.largest=6, x.negatives=1, x.fractions=1, x.nonzeros=5, x.smallest=1}", true},
      {"{x.nans={min=1}}", false},
      {"{a.largest={min=0}}", false}};
  for (const auto& [where, holds] : conditions)
    EXPECT_EQ(covers("op='norm'\nwhere=" + where, norm), holds) << where;
}

TEST(Regions, PredictAFailureOnlyForTheirExamples) {
  const KnownIssues issues = issue_with("op='copy'\nexample='defects/*'");
  const auto predicts = [&](const char* id) {
    return Expectation(issues, id, case_of("op='copy'\nx=[1]"), {{{"viennacl"}, {}}}).predicting();
  };
  EXPECT_NE(predicts("defects/c"), nullptr);
  EXPECT_EQ(predicts("mine/c"), nullptr);
}

TEST(Regions, MustBeSpeltRight) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"op='gem'", "did you mean 'gemm'"},
      {"case='*'\nwhere={n=1}", "needs an op"},
      {"op='gemm'\nwhere={alhpa=1}", "did you mean 'alpha'"},
      {"op='gemm'\nwhere={layout='rows'}", "k.toml:5: where.layout"},
      {"op='gemm'\nwhere={n={least=1}}", "where.n.least"},
      {"op='gemm'\nwhere={n={remainder=1}}", "no multiple_of"},
      {"op='gemm'\nwhere={a.larget=1}", "did you mean 'largest'"},
      {"op='gemm'\nrun=false\nwhere={a.largest=1}", "before there are inputs"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(complaint_of([&] { issue_with(mistake.first); }), HasSubstr(mistake.second));
}

bool excuses(const std::string& entry, const Symptom& symptom, const DeviceInfo& device = {}) {
  const KnownIssues issues =
      parse_known_issues("[[issue]]\nreason='r'\ncase='*'\n" + entry, "k.toml");
  return Expectation(issues, "f/c", case_of("op='copy'\nx=[1]"), {{{"viennacl"}, device}})
             .explaining(symptom) != nullptr;
}

Symptom wrong(Flaw flaw, double error, const std::string& check = "result") {
  return {Status::Fail, flaw, check, error};
}

Symptom breakdown(Status status, const std::string& signal, const std::string& message) {
  return {status, Flaw::None, "", std::nullopt, signal, message};
}

TEST(Symptoms, OfAWrongResultAreBounded) {
  const Symptom slight = wrong(Flaw::Inaccurate, 1e-4);
  const Symptom nan = wrong(Flaw::NotFinite, HUGE_VAL);
  const Symptom unwritten = wrong(Flaw::Unwritten, 1);
  const std::vector<std::tuple<std::string, Symptom, bool>> examples{
      {"", slight, true},
      {"", nan, true},
      {"", unwritten, false},
      {"flaw='unwritten'", unwritten, true},
      {"flaw='unwritten'", slight, false},
      {"check='res*'", slight, true},
      {"check='res*'", wrong(Flaw::Inaccurate, 1e-4, "status"), false},
      {"rel_error={max=1e-3}", slight, true},
      {"rel_error={max=1e-5}", slight, false},
      {"rel_error={min=1}", slight, false},
      {"rel_error={min=1}", nan, true},
      {"rel_error={max=1e-3}", nan, false},
      {"rel_error={max=1e-3}\nflaw=['inaccurate', 'not_finite']", nan, true}};
  for (const auto& [keys, symptom, is_excused] : examples)
    EXPECT_EQ(excuses("status='fail'\n" + keys, symptom), is_excused) << keys;
}

TEST(Symptoms, OfABreakdownAreBounded) {
  const std::string entry =
      "status=['crash', 'error']\nsignal=['SIGSEGV', 'SIGABRT']\nmessage='corrupt'";
  EXPECT_TRUE(excuses(entry, breakdown(Status::Crash, "SIGSEGV", "")));
  EXPECT_TRUE(excuses(entry, breakdown(Status::Crash, "SIGABRT", "a\ncorrupted size\n")));
  EXPECT_TRUE(excuses(entry, breakdown(Status::Error, "", "it is corrupt")));
  EXPECT_FALSE(excuses(entry, breakdown(Status::Crash, "SIGABRT", "")));
  EXPECT_FALSE(excuses(entry, breakdown(Status::Crash, "SIGILL", "corrupt")));
  EXPECT_FALSE(excuses(entry, breakdown(Status::Crash, "", "")));
  EXPECT_FALSE(excuses(entry, breakdown(Status::Error, "", "out of memory")));
  EXPECT_FALSE(excuses(entry, breakdown(Status::Timeout, "", "")));
}

TEST(Symptoms, MayBeNamedAndCombined) {
  const std::string entry =
      "status='fail'\nflaw='damage'\nsymptom='stray'\n"
      "[symptom.stray]\nstatus='crash'\nsignal='SIGSEGV'";
  EXPECT_TRUE(excuses(entry, wrong(Flaw::Damage, 0)));
  EXPECT_TRUE(excuses(entry, breakdown(Status::Crash, "SIGSEGV", "")));
  EXPECT_FALSE(excuses(entry, wrong(Flaw::WrongValue, 1)));
  EXPECT_FALSE(excuses(entry, breakdown(Status::Crash, "SIGBUS", "")));
}

TEST(Symptoms, NameTheFirstCheckThatFailed) {
  const auto first_failed = [](const Values& eigenvalues) {
    const Answer answer{{"values", eigenvalues}, {"vectors", {9, 0, 0, 9}}};
    return verdict_on_all("op='eigenvalues'\ntype='f64'\na=[[1, 0], [0, 2]]", answer).first_failed;
  };
  EXPECT_EQ(first_failed({1, 2}), "(V D V^T)");
  EXPECT_EQ(first_failed({1, 2.001}), "eigenvalues");
}

TEST(Symptoms, MustBeSpeltRight) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"flaw='unwriten'", "did you mean 'unwritten'"},
      {"rel_error=1e-3", "must be like"},
      {"rel_error={min=2, max=1}", "min not over max"},
      {"signal='SIGSEGV'", "applies only to the status crash"},
      {"message='m'", "applies only to the status error or crash"},
      {"symptom='s'", "has no [symptom.s]"},
      {"symptom='s'\n[symptom.s]\nstatus='crash'\nsignal='11'", "like SIGSEGV"},
      {"driver={but='x'}", "driver.but"},
      {"fixed_in='0.3.25'", "a name and a number"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(complaint_of([&] { issue_with("case='*'\n" + mistake.first); }),
                HasSubstr(mistake.second));
  }
}

TEST(Regions, HoldForSomeDriversAndReleases) {
  const std::vector<std::tuple<std::string, std::string, bool>> examples{
      {"driver={not=['A*', 'B*']}", "B 1", false},
      {"driver={not=['A*', 'B*']}", "C 1", true},
      {"since='Mesa 22.3'\nfixed_in='Mesa 25'", "Mesa 22.3.0", true},
      {"since='Mesa 22.3'\nfixed_in='Mesa 25'", "Mesa 22.10-devel", true},
      {"since='Mesa 22.3'\nfixed_in='Mesa 25'", "Mesa 22.2.9", false},
      {"since='Mesa 22.3'\nfixed_in='Mesa 25'", "Mesa 25.0", false},
      {"fixed_in='Mesa 25'", "Other 1", false}};
  for (const auto& [keys, driver, holds] : examples) {
    DeviceInfo device;
    device.driver = driver;
    EXPECT_EQ(excuses("status='fail'\n" + keys, wrong(Flaw::WrongValue, 1), device), holds)
        << keys << " on " << driver;
  }
}

TEST(Regions, AreFoundAsFastInALargeBaseline) {
  constexpr int kIds = 40'000;
  const auto id = [](int i) { return "matrix/products/blocks/f32.n" + std::to_string(i); };
  std::string ids;
  for (int i = 0; i < kIds; ++i) ids += "'" + id(i) + "',\n";
  const KnownIssues issues = issue_with("case=[" + ids + "]");
  const std::clock_t start = std::clock();
  for (int i = 0; i < kIds; ++i) ASSERT_EQ(issues.about(id(i)).size(), 1U);
  EXPECT_TRUE(issues.about(id(kIds)).empty());
  // Holding each id against all others takes minutes.
  EXPECT_LT(std::clock() - start, 10 * CLOCKS_PER_SEC);
}

double fact_of(const std::string& name, const std::string& op, const std::string& a) {
  const Case c = case_of("type='f64'\nop='" + op + "'\na=" + a);
  return facts().at(name).of(make_inputs(c, 1).at("a"));
}

TEST(Facts, DescribeASparseMatrix) {
  const std::map<std::string, double> expected{
      {"first_row_entries", 1}, {"last_row_entries", 2},     {"most_row_entries", 3},
      {"mean_row_entries", 2},  {"last_column_entries", 2},  {"least_diagonal", -4},
      {"largest_diagonal", 8},  {"off_diagonal_share", 1.5}, {"shift_of_skew", 0},
      {"largest_row_sum", 11}};
  for (const auto& [name, value] : expected)
    EXPECT_EQ(fact_of(name, "sparse_copy", "[[2, 0, 0], [1, -4, 5], [0, 3, 8]]"), value) << name;
}

TEST(Facts, DescribeWhatEliminationAndReflectionsMeet) {
  EXPECT_EQ(fact_of("needs_pivoting", "copy", "[[0, 1], [1, 0]]"), 1);
  EXPECT_EQ(fact_of("needs_pivoting", "copy", "[[2, 1], [1, 2]]"), 0);
  EXPECT_EQ(fact_of("hessenberg_sine", "copy", "[[1, 0, 0], [0, 2, 0], [0, 0, 3]]"), 0);
  EXPECT_DOUBLE_EQ(fact_of("hessenberg_sine", "copy", "[[1, 4, 3], [4, 2, 0], [3, 0, 3]]"), 0.6);
  EXPECT_NEAR(fact_of("hessenberg_end", "copy", "[[2, -3, -4], [3, 2, 0], [4, 0, 2]]"), 0, 1e-16);
  EXPECT_EQ(fact_of("hessenberg_end", "copy", "[[4, 2], [1, 3]]"), 0.25);
  EXPECT_EQ(fact_of("shift_of_skew", "copy", "[[1, 4], [-4, 1]]"), 0.25);
  EXPECT_DOUBLE_EQ(fact_of("bidiagonal_sine", "copy", "[[3], [4]]"), 0.8);
}

TEST(Facts, KnowTheLargestEigenvalueOfABisection) {
  const std::string body = "op='bisection'\nx=[-100, -100]\ny=[0, 30]";
  EXPECT_TRUE(covers("op='bisection'\nwhere={largest_eigenvalue={min=129.9, max=130.1}}", body));
  EXPECT_FALSE(covers("op='bisection'\nwhere={largest_eigenvalue={max=129}}", body));
}

}  // namespace vclcheck::regions_test
