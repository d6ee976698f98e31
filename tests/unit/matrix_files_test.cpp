#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/formats/matrix_file.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::matrix_files_test {

using Parser = Operand (*)(std::string_view);
using Examples = std::vector<std::pair<std::string, std::string>>;

Operand parse_plain_text(std::string_view content) {
  return parse_text(content, {});
}

/// "2x2: 1 2 3 4", or "line 3: message".
std::string outcome(Parser parse, const std::string& content) {
  try {
    const Array array = densified(parse(content));
    return fmt::format("{}: {}", array.extent.text(), fmt::join(values_of(array), " "));
  } catch (const FormatError& error) {
    return fmt::format("line {}: {}", error.line, error.what());
  }
}

void expect_values(Parser parse, const std::string& prefix, const Examples& examples) {
  for (const auto& [content, values] : examples)
    EXPECT_EQ(outcome(parse, prefix + content), values) << content;
}

void expect_refusals(Parser parse, const std::string& prefix, const Examples& examples) {
  for (const auto& [content, pattern] : examples) {
    EXPECT_THAT(outcome(parse, prefix + content), testing::ContainsRegex("^line " + pattern))
        << content;
  }
}

TEST(MatrixMarket, ReadsEveryForm) {
  expect_values(
      parse_matrix_market, "%%MatrixMarket ",
      {{"matrix array real general\n2 3\n1\n2\n3\n4\n5\n6\n", "2x3: 1 3 5 2 4 6"},
       {"matrix array integer symmetric\n2 2\n1\n2\n3", "2x2: 1 2 2 3"},
       {"matrix array real skew-symmetric\n3 3\n1\n2\n3\n", "3x3: 0 -1 -2 1 0 -3 2 3 0"},
       {"matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", "2x2: 1 0 2 -3 2 3 4 0"},
       {"matrix coordinate complex symmetric\n2 2 1\n2 1 2 3\n", "2x2: 0 0 2 3 2 3 0 0"},
       {"matrix coordinate real symmetric\n2 2 1\n1 2 5\n", "2x2: 0 5 5 0"},
       {"matrix coordinate real skew-symmetric\n2 2 1\n2 1 inf\n", "2x2: 0 -inf inf 0"},
       {"matrix coordinate pattern general\n2 2 2\n2 1\n1 2\n", "2x2: 0 1 1 0"},
       {"matrix coordinate real general\n1 2 3\n1 2 1\n1 1 +.5\n1 2 1.5D1\n", "1x2: 0.5 16"},
       {"matrix coordinate real general\n%%more\n1 2 0\n", "1x2: 0 0"},
       {"vector array real general\n2\n7\n8\n", "of length 2: 7 8"},
       {"vector coordinate real general\n3 1\n2 9\n", "of length 3: 0 9 0"},
       {" MATRIX Coordinate\tReal GENERAL\r\n\r\n% c\r\n 1 1 1 \r\n\r\n1\t1\t2.\r\n\r\n",
        "1x1: 2"}});
}

TEST(MatrixMarket, RefusesWhatContradictsItsHeader) {
  expect_refusals(
      parse_matrix_market, "%%MatrixMarket matrix ",
      {{"coordinate pattern general\n1 1 1\n1 1 5\n", "3: the header says pattern"},
       {"coordinate complex general\n1 1 1\n1 1 5\n", "3: the header says complex"},
       {"coordinate integer general\n1 1 1\n1 1 0.5\n", "3: the header says integer"},
       {"coordinate real general\n2 2 2\n1 1 5\n", "3: the file ends after 1 of its 2"},
       {"coordinate real general\n2 2 1\n1 1 5\n2 2 5\n", "4: .*only 1 entries"},
       {"coordinate real general\n2 2 1\n0 1 5\n", "3: the row index '0' is outside"},
       {"coordinate real general\n2 2 1\n1 3 5\n", "3: the column index '3' is outside"},
       {"coordinate real general\n1 1 1\n1 1 1,5\n", "3: .*decimal commas"},
       {"coordinate real general\n1 1 1\n1 1 1e999\n", "3: .*does not fit"},
       {"coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n", "4: .*mirror image"},
       {"coordinate real symmetric\n2 3 0\n", "2: .*must be square"},
       {"coordinate real skew-symmetric\n1 1 1\n1 1 5\n", "3: .*zeros on its diagonal"},
       {"coordinate complex hermitian\n1 1 1\n1 1 5 1\n", "3: .*real diagonal"},
       {"coordinate real symetric\n", "1: .*did you mean 'symmetric'"},
       {"coordinate real general\n1000000000 1000000000 1\n1 1 1\n", "2: .*limits 0 to 16777216"},
       {"array real general\n100000 100000\n", "2: .*the limit is 134217728"}});
}

TEST(MatrixMarket, SparseFilesStaySparseAndIntegersKeepAllTheirBits) {
  const Operand operand = parse_matrix_market(
      "%%MatrixMarket matrix coordinate integer general\n1000000 1000000 1\n7 9 "
      "9007199254740993\n");
  EXPECT_EQ(operand.values.bytes.size(), 8U);
  EXPECT_EQ(operand.values.get<std::int64_t>(0), 9007199254740993);
  EXPECT_EQ(operand.pattern.value().row_of(0), 6U);
}

std::string npy(const std::string& descr, const std::string& order, const std::string& shape,
                const std::vector<int>& data) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", descr, order, shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(data.begin(), data.end());
}

TEST(Npy, ReadsEveryNumericTypeInBothOrders) {
  expect_values(
      parse_npy, "",
      {{npy("|i1", "False", "2, 3", {1, 2, 3, 4, 5, -6}), "2x3: 1 2 3 4 5 -6"},
       {npy("|u1", "True", "2, 3", {1, 2, 3, 4, 5, 255}), "2x3: 1 3 5 2 4 255"},
       {npy(">i2", "False", "1,", {0xFF, 0xFE}), "of length 1: -2"},
       {npy("<f2", "False", "2,", {0x00, 0xBE, 0x00, 0x7C}), "of length 2: -1.5 inf"},
       {npy("<f4", "False", "", {0, 0, 0xC0, 0x3F}), "of length 1: 1.5"},
       {npy(">f8", "False", "1L, 1L", {0xC0, 4, 0, 0, 0, 0, 0, 0}), "1x1: -2.5"},
       {npy(">c8", "False", "1,", {0x3F, 0x80, 0, 0, 0xC0, 0, 0, 0}), "of length 1: 1 -2"},
       {npy("<V2", "False", "2,", {0xC0, 0x3F, 0x00, 0xC1}), "of length 2: 1.5 -8"},
       {npy("|b1", "False", "2,", {1, 0}), "of length 2: 1 0"},
       {npy("|i1", "False", "2, 1, 2", {1, 2, 3, 4}), "2x2: 1 2 3 4"},
       {npy("|i1", "True", "2, 2, 2", {1, 2, 3, 4, 5, 6, 7, 8}), "4x2: 1 5 3 7 2 6 4 8"}});
}

TEST(Npy, RefusesWhatItCannotRead) {
  expect_refusals(
      parse_npy, "",
      {{npy("<f8", "False", "2,", {0}), "0: holds 1 bytes of data, but its header announces 16"},
       {npy("|O", "False", "1,", {0}), "0: .*astype"},
       {npy("<f8", "False", "1, 1, 1, 1, 1, 1, 1", {}), "0: has 7 dimensions"},
       {npy("<f8", "False", "100000, 100000", {}), "0: .*the limit is"},
       {"PK\3\4", "0: .*numpy.save"}});
}

TEST(HarwellBoeing, ReadsFieldsThatTouchAndEverySymmetry) {
  expect_values(
      parse_harwell_boeing, "title\n3 1 1 1 0\n",
      {{"RSA 2 2 3 0\n(3I3) (3I3) (3E8.1)\n  1  3  4\n  1  2  2\n 1.0E+00-5.0D-01 2.0E 00\n",
        "2x2: 1 -0.5 -0.5 2"},
       {"RZA 2 2 1 0\n(3I1) (3I1) (1P,3E8.1)\n122\n2\n 3.0E+00\n", "2x2: 0 -3 3 0"},
       {"RUA 2 1 2 0\n(3I2) (3I2) (3E11.2)\n 1 3\n 1 2\n  2.00E+00-1.00E-120\n", "2x1: 2 -1e-120"},
       {"PRA 1 2 1 0\n(3I3) (3I3)\n1 1 2\n1\n", "1x2: 0 1"},
       {"CUA 1 1 1 0\n(3I3) (3I3) (2F4.1)\n1 2\n1\n 1.5-2.5\n", "1x1: 1.5 -2.5"}});
  expect_refusals(parse_harwell_boeing, "title\n3 1 1 1 0\n",
                  {{"RSE 2 2 3 0\n", "3: .*assembled"},
                   {"RUA 1 1 1 0\n(3I3) (3I3) (3E8.1)\n1 2\n1\n", "6: the file ends"},
                   {"RUA 1 1 1 0\n(3I3) (3I3) (3E8.1)\n1 2\n2\n1.0\n", "6: .*outside"}});
}

TEST(Octave, ReadsEachTypeForWhatItMeans) {
  expect_values(
      parse_plain_text, "# Created by Octave\n# name: A\n# type: ",
      {{"matrix\n# rows: 1\n# columns: 2\n 1 2.5\n", "1x2: 1 2.5"},
       {"diagonal matrix\n# rows: 2\n# columns: 2\n7\n8\n", "2x2: 7 0 0 8"},
       {"sparse matrix\n# nnz: 2\n# rows: 2\n# columns: 3\n2 1 7\n1 3 8\n", "2x3: 0 0 8 7 0 0"},
       {"double_range\n# base, limit, increment\n9 2 -3\n", "1x3: 9 6 3"},
       {"complex matrix\n# rows: 1\n# columns: 2\n (1,2) (3,-4)\n", "1x2: 1 2 3 -4"},
       {"int32 matrix\n# ndims: 2\n 2 2\n 1\n 2\n 3\n 4\n", "2x2: 1 3 2 4"}});
  expect_refusals(parse_plain_text, "# name: A\n# type: ",
                  {{"permutation matrix\n# size: 2\n# orient: c\n2\n1\n", "1: .*dlmwrite"},
                   {"scalar\n1\n# name: B\n# type: scalar\n2\n", "0: holds the arrays A, B"}});
}

TEST(Printed, ReadsWhatLibrariesPrint) {
  for (const char* content :
       {"[2,3]((4,1,0),(2,3,-5))\n", "[4, 1, 0;\n 2, 3, -5]", "[[ 4.  1.  0.]\n [ 2.  3. -5.]]\n",
        "[[4, 1, 0], [2, 3, -5]]", "[4 1 0; 2 3 -5];", "ARMA_MAT_TXT_FN008\n2 3\n 4 1 0\n 2 3 -5\n",
        "Mat Object: 1 MPI process\n  type: seqaij\nrow 0: (0, 4.)  (1, 1.) \nrow 1: (0, 2.)  (1, "
        "3.)  (2, -5.) \n",
        "Mat Object: 1 MPI process\n  type: seqdense\n4.0e+00 1.0e+00 0.0e+00 \n2.0e+00 3.0e+00 "
        "-5.0e+00 \n"})
    EXPECT_EQ(outcome(parse_plain_text, content), "2x3: 4 1 0 2 3 -5") << content;
  expect_values(parse_plain_text, "",
                {{"[3](1,2.5,3)", "of length 3: 1 2.5 3"},
                 {"[1,2](((1,2),(3,-4)))", "1x2: 1 2 3 -4"},
                 {"[mm],[kg]\n1.5,2\n", "1x2: 1.5 2"}});
}

TEST(Printed, RefusesWhatIsIncomplete) {
  expect_refusals(parse_plain_text, "",
                  {{"[2,2]((4,1))", "1: should be 2x2, but is 1x2"},
                   {"[[1 2 ... 9]\n [3 4 ... 9]]", "1: the print is abridged"},
                   {"[1, 2;\n3, 4", "2: the file ends before"},
                   {"[1 2\n3 4]", "2: this line may continue a row"},
                   {"[1, 2]\n[3, 4]", "2: .*follows the matrix"},
                   {"ARMA_MAT_TXT_FN008\n2 2\n1 2\n", "2: should be 2x2"},
                   {"Mat Object: 1\nrow 0: (0, 4.)\nrow 1: (0, 2.)\n", "0: .*set columns"}});
}

std::vector<std::pair<Parser, std::string>> spellings_of(const Array& a) {
  const std::size_t rows = a.extent.rows;
  const std::size_t cols = a.extent.cols;
  std::string table;
  std::string by_columns;
  std::string indices;
  std::string starts = "1";
  for (std::size_t e = 0; e < a.components(); ++e) {
    table += fmt::format("{}{}", a.get<double>(e), (e + 1) % cols == 0 ? "\n" : ",");
    by_columns += fmt::format("{:25.16E}\n", a.get<double>(e % rows * cols + e / rows));
    indices += fmt::format("{}\n", e % rows + 1);
    if ((e + 1) % rows == 0) starts += fmt::format(" {}", e + 2);
  }
  return {
      {parse_npy, npy_content(a)},
      {parse_matrix_market, matrix_market_content(sparsified(a))},
      {parse_plain_text, table},
      {parse_plain_text,
       fmt::format("# name: A\n# type: matrix\n# ndims: 2\n{} {}\n{}", rows, cols, by_columns)},
      {parse_harwell_boeing, fmt::format("\n3 1 1 1\nRUA {} {} {}\n(9I4) (1I4) (1E25.16)\n{}\n{}{}",
                                         rows, cols, rows * cols, starts, indices, by_columns)}};
}

TEST(ReaderProperties, WhatIsWrittenIsReadBackExactly) {
  Random random(1);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Array a = generated(fmt::format("m={}\nn={}\na={{gen='log_uniform', span=1e300}}",
                                          1 + random.below(6), 1 + random.below(6)),
                              seed);
    for (const auto& [parse, content] : spellings_of(a)) {
      const Array read = densified(parse(content));
      ASSERT_EQ(read.extent.text(), a.extent.text()) << content;
      ASSERT_EQ(values_of(read), values_of(a)) << content;
    }
  }
}

TEST(ReaderProperties, ADamagedFileIsRefusedOrConsistent) {
  Random random(2);
  for (const auto& [parse, content] : spellings_of(generated("m=3\nn=2\na={gen='uniform'}"))) {
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
      try {
        const Array read = densified(parse(damaged(content, random)));
        ASSERT_EQ(read.bytes.size(), read.extent.count() * size_of(read.type));
      } catch (const FormatError&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 500);
  }
}

}  // namespace vclcheck::matrix_files_test
