#include "protocol/ops/sparse.hpp"
#include "tests/unit/judging.hpp"

namespace vclcheck::packing_test {

Placement placement_of(const std::string& body, const LayoutRules& rules, std::size_t buffer = 0) {
  return pack(prepare(case_of(body), 1), rules).buffers.at(buffer).placement;
}

TEST(Packing, OneProblemIsLaidOutByEachTargetsRules) {
  const std::string body = "op='transpose'\nm=3\nn=4\na={gen='uniform'}\n";
  EXPECT_EQ(placement_of(body, {}).leading_dimension(), 4U);
  EXPECT_EQ(placement_of(body, {128}).leading_dimension(), 128U);
  EXPECT_EQ(placement_of(body + "lead='odd'", {}).leading_dimension(), 5U);
  EXPECT_EQ(placement_of(body, {1, false, true}).leading_dimension(), 3U);
  EXPECT_EQ(placement_of(body + "view='slice'", {}).col_step(), 1U);
  EXPECT_GT(placement_of(body + "view='slice'", {1, true}).col_step(), 1U);
  EXPECT_EQ(placement_of(body + "fence=true", {}).stored_count(), 12U);
}

TEST(Packing, ABackwardVectorStartsAtItsEnd) {
  const Request request =
      pack(prepare(case_of("op='dot'\ntype='f32'\ndirection='mixed'\nx=[1, 2]\ny=[3, 4]"), 1), {});
  Array stored(ScalarType::F32, Extent::vector(2));
  std::copy_n(request.buffers.at(1).bytes.begin(), 8, stored.bytes.begin());
  EXPECT_THAT(values_of(stored), ElementsAre(4, 3));
  EXPECT_EQ(request.buffers[0].placement.increment(), 1);
  EXPECT_EQ(request.buffers[1].placement.increment(), -1);
}

TEST(Packing, TheMatricesOfABatchFollowEachOther) {
  const Buffer a =
      pack(prepare(case_of("op='gemm'\ntype='f32'\nlayout='col'\nbatch=2\n"
                           "a=[[1, 2], [3, 4], [5, 6], [7, 8]]\nb=[[1], [1], [1], [1]]"),
                   1),
           {})
          .buffers.at(0);
  Array stored(ScalarType::F32, Extent::vector(8));
  std::copy_n(a.bytes.begin(), 32, stored.bytes.begin());
  EXPECT_THAT(values_of(stored), ElementsAre(1, 3, 2, 4, 5, 7, 6, 8));
}

TEST(Packing, WhatALibraryLacksIsKnownFromTheCaseAlone) {
  Library library{"mine"};
  library.offers = {{"gemm", {ScalarType::F32}, {{"trans_a", {false}}, {"k", {}, 0, 9}}},
                    {"norm", {ScalarType::F32}, {}, {}, "not on this API"}};
  const auto lack = [&](const std::string& body) { return fit(library, case_of(body)).lack; };
  const std::string gemm = "op='gemm'\na={gen='uniform'}\nb={gen='uniform'}\n";
  EXPECT_EQ(lack(gemm + "n=9"), "");
  EXPECT_EQ(lack(gemm + "n=10"), "mine has no gemm with k over 9");
  EXPECT_EQ(lack(gemm + "n=9\ntype='f64'"), "mine has no gemm in f64");
  EXPECT_EQ(lack(gemm + "n=9\ntrans_a=true"), "mine has no gemm with trans_a");
  EXPECT_THAT(lack(gemm + "n=9\nfence=true"), HasSubstr("protected page"));
  EXPECT_EQ(lack("op='scan'\nx=[1]"), "mine has no scan");
  EXPECT_EQ(lack("op='norm'\nx=[1]"), "not on this API");
  EXPECT_FALSE(fit(library, case_of("op='norm'\nx=[1]")).is_absent);
}

TEST(Habits, OnlyALibraryThatDeclaresAThresholdGetsIt) {
  const Case c = case_of("op='eigenvalues'\ntype='f64'\na=[[1, 0], [0, 2]]");
  const Answer off{{"values", {1 + 1e-10, 2}}, {"vectors", {1, 0, 0, 1}}};
  Habits declared;
  declared.spectral_threshold = 4e-10;
  EXPECT_EQ(verdict_of(prepare(c, 1), off).kind, Kind::Fail);
  EXPECT_EQ(verdict_of(prepare(c, 1, declared), off).kind, Kind::Pass);
  EXPECT_FALSE(prepare(c, 1).serves(declared));
  EXPECT_TRUE(prepare(case_of("op='norm'\nx=[1]"), 1).serves(declared));
}

TEST(Habits, ALibraryThatDoesNotPivotGetsItsRowsInOrder) {
  const Case c = case_of("op='solve'\na=[[1, 2], [3, 4]]\ny=[5, 6]");
  EXPECT_THAT(values_of(extract(pack(prepare(c, 1), {}).buffers[0])), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(values_of(extract(pack(prepare(c, 1, {false}), {}).buffers[0])),
              ElementsAre(3, 4, 1, 2));
}

TEST(Habits, AShortAccumulatorFailsUnlessItIsDeclared) {
  const Case c = case_of(
      "op='gemm'\ntype='f16'\nm=1\nn=1\nk=60\na={gen='constant', value=0.1}\nb={gen='constant'}");
  Array sum(ScalarType::F16, Extent::vector(2));
  sum.set(1, 0.1);
  for (int term = 0; term < 60; ++term) sum.set(0, sum[0] + sum[1]);
  const Values result{static_cast<double>(sum[0])};
  EXPECT_EQ(verdict_of(prepare(c, 1), result).kind, Kind::Fail);
  EXPECT_EQ(verdict_of(prepare(c, 1, {true, false}), result).kind, Kind::Pass);
}

TEST(Contracts, EveryFieldIsAParameterOfItsOperationOrWorkedOutByIt) {
  std::set<std::pair<const Operation*, std::string>> worked_out;
  CaseSelection shipped;
  shipped.paths = {VCLCHECK_CASES};
  for (const NamedCase& named : select_cases(shipped).cases) {
    const Case& c = named.content;
    const Call call = call_of(c);
    const std::vector<Parameter>& own = c.operation->parameters;
    for (const auto& entry : c.operation->prepare.for_case(c).defaults.values) {
      const std::string& field = entry.first;
      if (call.parameters.has(field) ||
          std::any_of(own.begin(), own.end(), [&](auto& p) { return p.name == field; }) ||
          !worked_out.emplace(c.operation, field).second) {
        continue;
      }
      EXPECT_TRUE(prepare(c, 1).call.parameters.has(field)) << field << " of " << named.id;
    }
  }
}

TEST(Contracts, AnUnknownChoiceIsAnException) {
  EXPECT_THROW(contract::read<contract::Spmv>({{{"format", std::string("bsr")}}}),
               std::invalid_argument);
}

TEST(ShortFloats, EveryValueKeepsItsBitsAndTiesGoToEven) {
  for (const ScalarType type : {ScalarType::F16, ScalarType::BF16}) {
    for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
      const double value = short_value(static_cast<std::uint16_t>(bits), type);
      ASSERT_TRUE(std::isnan(value) || short_bits(value, type) == bits) << bits;
    }
  }
  EXPECT_EQ(short_value(0x7BFF, ScalarType::F16), 65504);
  EXPECT_EQ(short_value(0x0001, ScalarType::F16), 0x1p-24);
  EXPECT_EQ(short_value(0xC049, ScalarType::BF16), -3.140625);
  EXPECT_EQ(short_bits(2049, ScalarType::F16), short_bits(2048, ScalarType::F16));
  EXPECT_EQ(short_bits(2051, ScalarType::F16), short_bits(2052, ScalarType::F16));
  EXPECT_EQ(short_bits(65520, ScalarType::F16), 0x7C00);
}

}  // namespace vclcheck::packing_test
