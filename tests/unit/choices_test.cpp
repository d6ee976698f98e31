#include "harness/suite/case_id.hpp"
#include "harness/suite/pairs.hpp"
#include "harness/tools/hunt/drawing.hpp"
#include "harness/tools/hunt/leads.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/algebra/singular.hpp"
#include "reference/algebra/spectrum.hpp"
#include "reference/cases/symmetry.hpp"
#include "tests/unit/judging.hpp"

namespace vclcheck::choices_test {

Array composed(const std::string& choices, const std::string& type = "f64", int m = 9) {
  const std::string body = "op='copy'\ntype='" + type + "'\nm=" + std::to_string(m) +
                           "\nn=9\na={gen='composed', " + choices + "}";
  return make_inputs(case_of(body), 1).at("a").values;
}

std::size_t rank_of(const Array& a) {
  const std::vector<Wide> values = singular_system(widened(a)).values;
  return std::count_if(values.begin(), values.end(),
                       [](const Wide& value) { return value > 1e-12; });
}

std::size_t nonzeros_of(const Array& a) {
  const Values values = values_of(a);
  return values.size() - std::count(values.begin(), values.end(), 0.0);
}

TEST(Pairs, EveryTwoValuesMeetInFewPoints) {
  const std::vector<std::size_t> sizes{2, 16, 3, 12, 7, 2, 5};
  const std::vector<Picks> points = covering_pairs(sizes);
  EXPECT_LT(points.size(), 16 * 12 + 10);
  for (std::size_t one = 0; one < sizes.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      std::set<std::pair<std::size_t, std::size_t>> met;
      for (const Picks& point : points) met.emplace(point[one], point[other]);
      EXPECT_EQ(met.size(), sizes[one] * sizes[other]);
    }
  }
}

TEST(Pairs, TheIdsStayTheSameAlsoBesideAKeyWithOneValue) {
  for (const char* more : {"", "direction='forward'\n"}) {
    std::string ids;
    for (const NamedCase& named :
         cases_of(std::string(more) +
                  "op='scale'\nsweep='pairs'\nn=[1, 2, 3]\nalpha=[4, 5]\nx={gen='uniform'}"))
      ids += parameter_id(named.content).substr(0, 13) + " ";
    EXPECT_EQ(
        ids,
        "f32.n1.alpha5 f64.n1.alpha4 f32.n2.alpha4 f64.n2.alpha5 f32.n3.alpha5 f64.n3.alpha4 ");
  }
  EXPECT_THAT(complaint_of([] { cases_of("op='norm'\nsweep='pair'\nx=[1]"); }),
              HasSubstr(R"(must be "all" or "pairs")"));
}

TEST(Composed, EachStructureIsWhatItsNameSays) {
  const Array symmetric = composed("structure='symmetric', mix='rows'", "c64");
  EXPECT_EQ(symmetric.bytes, transposed(symmetric).bytes);
  EXPECT_GT(asymmetry_of(symmetric).size, 0.1);
  for (const std::string name : {"hermitian", "indefinite", "clustered"})
    EXPECT_EQ(asymmetry_of(composed("mix='columns', structure='" + name + "'", "c32")).size, 0)
        << name;
  const auto least_eigenvalue = [](const Array& a) {
    return symmetric_eigenvalues(widened(a))(0, 0);
  };
  EXPECT_LT(least_eigenvalue(composed("structure='indefinite'")), 0);
  EXPECT_GT(least_eigenvalue(composed("structure='hermitian', dominant=true")), 0);
  const WideMatrix clusters = symmetric_eigenvalues(widened(composed("structure='clustered'")));
  EXPECT_LT(clusters(2, 0) - clusters(0, 0), 1e-14);
  EXPECT_GT(clusters(3, 0) - clusters(2, 0), 0.5);
  EXPECT_EQ(composed("structure='lower'")(0, 1), 0);
  EXPECT_EQ(composed("structure='upper'")(1, 0), 0);
  for (const auto& [name, nonzeros, rank] : {std::tuple{"dense", 81, 9},
                                             {"lower", 45, 9},
                                             {"diagonal", 9, 9},
                                             {"permutation", 9, 9},
                                             {"low_rank", 81, 2},
                                             {"zero_rows", 54, 6},
                                             {"zero_columns", 54, 6},
                                             {"repeated_rows", 81, 6},
                                             {"repeated_columns", 81, 6}}) {
    const Array a = composed(std::string("structure='") + name + "'");
    EXPECT_EQ(std::pair(nonzeros_of(a), rank_of(a)),
              (std::pair<std::size_t, std::size_t>(nonzeros, rank)))
        << name;
  }
  EXPECT_LT(nonzeros_of(composed("structure='banded'")), 60);
  EXPECT_LT(nonzeros_of(composed("structure='blocks'")), 60);
}

TEST(Composed, MixesAndPartsSetValuesApart) {
  for (const double value : values_of(composed("mix='mean'", "f32")))
    EXPECT_NEAR(value, 0.875, 0x1p-12);
  const Values outlier = values_of(composed("mix='outlier'", "f32"));
  EXPECT_EQ(
      std::count_if(outlier.begin(), outlier.end(), [](double v) { return std::abs(v) > 0.1; }), 1);
  const Array imaginary = composed("parts='imaginary'", "c32");
  const Array apart = composed("parts='small_imaginary'", "c64");
  for (std::size_t e = 0; e < imaginary.extent.count(); ++e) {
    EXPECT_EQ(WideScalar::at(imaginary, e).re, 0);
    EXPECT_LT(abs(WideScalar::at(apart, e).im), 1e-7);
  }
}

TEST(Composed, EachThresholdIsThePowerOfTwoThatLibrariesUse) {
  for (const auto& [near, in_float, in_double] : {std::tuple{"denormal", -132, -1035},
                                                  {"bottom", -122, -1018},
                                                  {"underflow", -94, -961},
                                                  {"root_bottom", -63, -511},
                                                  {"root_underflow", -51, -484},
                                                  {"small", -39, -458},
                                                  {"large", 40, 459},
                                                  {"root_overflow", 52, 486},
                                                  {"root_top", 64, 512},
                                                  {"overflow", 94, 961},
                                                  {"top", 116, 1012}}) {
    const std::string choices = std::string("structure='permutation', near='") + near + "'";
    EXPECT_EQ(largest_finite(widened(composed(choices, "f32"))), std::ldexp(1.0, in_float)) << near;
    EXPECT_EQ(largest_finite(widened(composed(choices, "f64"))), std::ldexp(1.0, in_double))
        << near;
  }
  const auto second = [](const std::string& near) {
    return make_inputs(case_of("op='dot'\nx=[1000]\ny={gen='constant', near='" + near + "'}"), 1)
        .at("y")
        .values[0];
  };
  EXPECT_EQ(second("first"), 1024);
  EXPECT_EQ(second("inverse_first"), 1.0 / 1024);
  EXPECT_THAT(complaint_of([] { cases_of("op='norm'\nn=1\nx={gen='constant', near='first'}"); }),
              HasSubstr("needs an operand before it"));
}

TEST(Composed, WideIntegersShowASumThatGoesThroughADouble) {
  const std::string body =
      "op='reduce'\ntype='i64'\nn=1\nx={gen='wide_integers', signs='positive'}";
  EXPECT_EQ(make_inputs(case_of(body), 1).at("x").values.get<std::int64_t>(0),
            (std::int64_t{1} << 53) + 1);
  EXPECT_EQ(verdict_on(body, {0x1p53}).kind, Kind::Fail);
}

TEST(Composed, ASparseProductMayUnderflowInAlphaTimesAnEntry) {
  const std::string body =
      "op='spmv'\ntype='f32'\nalpha=1e-17\na=[[1e-34, 0], [0, 1]]\nx=[1e14, 1e17]";
  EXPECT_EQ(verdict_on(body, {0, 1}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body, {1e-20, 1}).kind, Kind::Fail);
}

TEST(Composed, AComplexScaleMustNotLoseANan) {
  const std::string body = "op='scale'\ntype='c32'\nalpha=0\nx=[1, {re=nan, im=1}]";
  EXPECT_EQ(verdict_on(body, {0, 0, kNan, 0}).kind, Kind::Pass);
  EXPECT_EQ(verdict_on(body, {0, 0, 0, 0}).kind, Kind::Fail);
}

TEST(Variants, ACaseWithDerivedSizesCanBeResolvedAgain) {
  Case c = case_of("op='svd'\nroutine='gesvd'\nm=3\nn=5\na={gen='uniform'}");
  EXPECT_EQ(generalised(c).value().parameters.text("routine"), "any");
  c.parameters.values["n"] = std::int64_t{2};
  EXPECT_EQ(resolved(c).parameters.count("rank"), 2U);
  EXPECT_THAT(complaint_of([] { cases_of("op='svd'\nrank=1\na=[[1]]"); }),
              HasSubstr("unknown key"));
}

TEST(Variants, TheCaseClosestToItsLimitLeadsFirstAndMostAndARepeatedOutcomeNotAtAll) {
  Leads leads;
  const auto learn = [&](int n, double ratio) {
    Result result;
    result.status = Status::Pass;
    result.accuracy = {0, ratio, 16, 1};
    leads.learn(case_of("op='norm'\nx={gen='uniform'}\nn=" + std::to_string(n)), result);
  };
  learn(1, 1);
  learn(2, 12);
  learn(3, 1);
  std::vector<std::size_t> given;
  while (const std::optional<Case> c = leads.next()) given.push_back(c->parameters.count("n"));
  EXPECT_THAT(given, ElementsAre(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1));
}

}  // namespace vclcheck::choices_test
