#include <boost/algorithm/string/join.hpp>

#include "harness/base/errors.hpp"
#include "harness/findings/known_issues.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::case_files_test {

std::vector<std::string> ids_of(const std::string& body) {
  std::vector<std::string> ids;
  for (const NamedCase& named : cases_of(body)) ids.push_back(named.id);
  return ids;
}

TEST(CaseFiles, SweepsAreCrossedAlsoInsideGenerators) {
  EXPECT_THAT(ids_of("op='inverse'\ntype='f32'\nn=[2, 33]\na={gen='spd', cond=[100, 1e3]}"),
              ElementsAre("f/c/f32.row.n2.a-spd", "f/c/f32.row.n33.a-spd",
                          "f/c/f32.row.n2.a-spd_cond1000", "f/c/f32.row.n33.a-spd_cond1000"));
  EXPECT_THAT(ids_of("op='norm'\nx=[1, 2, 3]"),
              ElementsAre("f/c/f32.n3.kind-l2", "f/c/f64.n3.kind-l2"));
}

TEST(CaseFiles, AnIdSurvivesWhenAValueBecomesASweep) {
  const std::string id = ids_of("op='scale'\ntype='f32'\nalpha=0.1\nn=4\nx={gen='uniform'}").at(0);
  EXPECT_EQ(id, "f/c/f32.n4.alpha0.1.x-uniform");
  EXPECT_THAT(ids_of("op='scale'\nalpha=[2, 0.1]\nview=['slice', 'full']\nn=[3, "
                     "4]\nx={gen=['integers', 'uniform']}"),
              testing::Contains(id));
}

TEST(CaseFiles, IdsAreSafeForShellsAndGlobs) {
  EXPECT_EQ(parse_cases("[[case]]\nname='-a b/*$'\nop='copy'\nx=[1]", {"f.toml", "f"}).at(0).id,
            "f/%2Da%20b%2F%2A%24/f32.n1");
}

TEST(CaseFiles, AParameterGoesOnlyWithThePointsThatTakeIt) {
  EXPECT_THAT(
      ids_of("op='equal'\ntype='i32'\nmode=['exact', 'relative']\nepsilon=[1, 2]\nx=[1]\ny=[1]"),
      ElementsAre("f/c/i32.n1", "f/c/i32.n1.mode-relative.epsilon1",
                  "f/c/i32.n1.mode-relative.epsilon2"));
}

TEST(CaseFiles, InlineValuesKeepTheirValue) {
  const auto input = [](const std::string& body) {
    return make_inputs(case_of(body), 1).at("x").values;
  };
  EXPECT_THAT(values_of(input("op='roundtrip'\ntype='c32'\nx=[{re=1, im=-2}, 3]")),
              ElementsAre(1, -2, 3, 0));
  EXPECT_EQ(input("op='copy'\ntype='i64'\nx=[9007199254740993]").get<std::int64_t>(0),
            9007199254740993);
  EXPECT_EQ(
      parse_cases("\uFEFF[[case]]\r\nname='c'\r\nop='copy'\r\nx=[1]\r\n", {"f.toml", "f"}).size(),
      2U);
}

TEST(CaseFiles, DotsInCommentsAndTextsAreNoKeys) {
  const std::string dots(1200, '.');
  EXPECT_EQ(ids_of("# " + dots + "\nop='copy' # it's " + dots + "\nx=[1]\nlabels=['" + dots +
                   R"(', """)" + dots + R"("""])")
                .size(),
            2U);
}

TEST(CaseFiles, ErrorsNameTheFileTheLineAndTheKey) {
  const std::string many = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]\n";
  const std::vector<std::pair<std::string, std::string>> examples{
      {"op='invers'", "3: op: .*did you mean 'inverse'"},
      {"opp='inverse'", "3: opp: .*did you mean 'op'"},
      {"x=[1]", "1: op: is missing"},
      {"op='copy'\nx=[1]\nlayuot='row'", "5: layuot: unknown key; did you mean 'layout'"},
      {"op='copy'\nx=[1]\ntolerence={rel=1}", "5: tolerence: .*did you mean 'tolerance'"},
      {"op='copy'\nx=[1]\ntolerance={rel=-1}", "5: tolerance.rel: must be within"},
      {"op='inverse'\nn=2\na={gen='spd', cnod=5}", "5: a.cnod: .*did you mean 'cond'"},
      {"op='inverse'\na={fiel='x.csv'}", "4: a.fiel: .*did you mean 'file'"},
      {"op='inverse'\na={file='x.mat'}", "4: a.file: x.mat: .*loadmat"},
      {"op='inverse'\na={file='x.XLSX'}", "4: a.file: .*Save As"},
      {"op='inverse'\na={file='x.mat'}", "4: a.file: .*scipy.io.loadmat"},
      {"op='inverse'\na={file='missing.csv'}", "4: a.file: missing.csv: cannot be read"},
      {"op='inverse'\na=[[1, 2],\n[3]]", "5: a: every row"},
      {"op='inverse'\na=[[1, 2]]", "4: a: must be square"},
      {"op='inverse'\nn=2\na=[{gen='spd'}, {gen='hilbert'}]", "5: a: operands do not sweep"},
      {"op='inverse'\nn=1000000\na={gen='spd'}", "5: a: .*the limit is"},
      {"op='inverse'\nn=[]\na={gen='spd'}", "4: n: is an empty list"},
      {"op='inverse'\nn=[2, 2]\na={gen='spd'}", "1: c: .*twice"},
      {"op='inverse'\na=[[1]]\nexpect=[1, 2]", "5: expect: is of length 2"},
      {"op='copy'\ntype='float'", "4: type: unknown type"},
      {"op='copy'\ntype='f32'\nx=[1e39]", "5: x: element 0 does not fit f32"},
      {"op='copy'\ntype='f32'\nx=[1, 1e-50]", "5: x: element 1 does not fit f32"},
      {"op='copy'\ntype='u32'\nx=[-1]", "5: x: .*does not fit u32"},
      {"op='copy'\ntype='i32'\nx=[1.5]", "5: x: .*does not fit i32"},
      {"op='copy'\nx=[{re=1, im=1}]", "4: x: .*imaginary part"},
      {"op='normalize'\nx=[1, nan]", "4: x: element 1 is not finite"},
      {"op='copy'\nx=[1]\n[[case]]\nname='c'", "6: name: duplicate name 'c'"},
      {boost::join(std::vector<std::string>(200000, "a"), ".") + "=1",
       "3: a key is nested too deeply"},
      {boost::join(std::vector<std::string>(200000, "',#'"), " . ") + "=1",
       "3: a key is nested too deeply"},
      {"[" + boost::join(std::vector<std::string>(200000, R"("\",")"), ".") + "]",
       "3: a key is nested too deeply"},
      {"x=[" + boost::join(std::vector<std::string>(30, "1.5"), " ") + "]", "3: .*expected comma"},
      {"größe=1", "3: .*in 'größe=1'"},
      {"op='copy'\nn=3×3", "4: .*in 'n=3×3'"},
      {"op='copy'\nx=[1,,]", "4: .*in 'x=.1,,.'"},
      {"op='gemm'\nm=" + many + "n=" + many + "k=" + many + "alpha=" + many + "beta=" + many,
       "1: c: .*1075648 cases; the limit is 100000"}};
  for (const auto& example : examples) {
    EXPECT_THAT(complaint_of([&] { cases_of(example.first); }),
                testing::ContainsRegex("^f.toml:" + example.second));
  }
}

TEST(KnownIssues, MatchOnCaseBackendDeviceAndDriver) {
  const auto issues = parse_known_issues(
      "[[issue]]\ncase='f/"
      "*'\nbackend='cuda'\ndevice='*H100*'\ndriver='580.*'\nstatus='fail'\nreason='r'\nlink='l'",
      "k.toml");
  const auto explains = [&](const char* id, const char* backend, const char* name,
                            const char* driver, Status status) {
    DeviceInfo device;
    std::tie(device.backend, device.name, device.driver) = std::tuple(backend, name, driver);
    return Expectation(issues, id, case_of("op='copy'\nx=[1]"), {{{"viennacl"}, device}})
               .explaining({status}) != nullptr;
  };
  EXPECT_EQ(issues.about("f/c").at(0)->reason, "r (l)");
  EXPECT_TRUE(explains("f/c", "cuda", "NVIDIA H100", "580.1", Status::Fail));
  EXPECT_FALSE(explains("g/c", "cuda", "NVIDIA H100", "580.1", Status::Fail));
  EXPECT_FALSE(explains("f/c", "opencl", "NVIDIA H100", "580.1", Status::Fail));
  EXPECT_FALSE(explains("f/c", "cuda", "NVIDIA A100", "580.1", Status::Fail));
  EXPECT_FALSE(explains("f/c", "cuda", "NVIDIA H100", "590.1", Status::Fail));
  EXPECT_FALSE(explains("f/c", "cuda", "NVIDIA H100", "580.1", Status::Crash));
}

TEST(KnownIssues, MustBeCompleteAndSpeltRight) {
  const auto complaint = [](const std::string& body) {
    return complaint_of([&] { parse_known_issues("[[issue]]\n" + body, "k.toml"); });
  };
  EXPECT_EQ(complaint("case='x'\nstatus='fail'"), "k.toml:1: reason: is missing");
  EXPECT_EQ(complaint("reason='r'\nstatus='fail'"), "k.toml:1: case: is missing");
  EXPECT_THAT(complaint("case='x'\nreason='r'"), HasSubstr("status: is missing"));
  EXPECT_THAT(complaint("case='x'\nreason='r'\nstatus='pass'"),
              HasSubstr("k.toml:4: status: must be"));
  EXPECT_THAT(complaint("case='x'\nreason='r'\ndevise='d'"), HasSubstr("did you mean 'device'"));
  EXPECT_THAT(complaint("case='x'\nreason='r'\ndevice=[]"), HasSubstr("is an empty list"));
  EXPECT_THAT(complaint("case='x'\nreason='r'\nbackend='opnecl'"),
              HasSubstr("did you mean 'opencl'"));
}

}  // namespace vclcheck::case_files_test
