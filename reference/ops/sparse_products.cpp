#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "reference/algebra/product.hpp"
#include "reference/algebra/product_check.hpp"
#include "reference/generators/generator.hpp"
#include "reference/problem.hpp"

// Each element of a product is a sum with as many terms as the longest row has entries.
namespace vclcheck::ops::sparse_products {

using contract::kSparseA, contract::kSparseResult, contract::SparseFormat;

Slot sparse_slot(const char* name, const char* rows, const char* cols) {
  return {name, Shape::matrix(rows, cols), Needs::Finite, true};
}

Parameter format_parameter() {
  return Parameter::choice<SparseFormat>(
      "format",
      "how a is stored; csr4 and csr8 fill rows up to such multiples, dcsr leaves out empty rows, "
      "and dense is converted on the device");
}

Parameter source_parameter() {
  return Parameter::choice<contract::SparseSource>("source",
                                                   "the host type that a is uploaded from");
}

/// How many rows the format fills up to one length: all in ELL, and one slice in sliced ELL.
std::size_t rows_of_one_length(const Parameters& p) {
  constexpr std::size_t kTallestSlice = 256;
  const SparseFormat format = contract::read<contract::Spmv>(p).format;
  if (format == SparseFormat::Ell) return p.count("m");
  return format == SparseFormat::SlicedEll ? kTallestSlice : 1;
}

std::size_t within_limit(std::size_t stored) {
  if (stored <= kMaxElements) return stored;
  throw CaseError("format", fmt::format("fills short rows up to the longest, which makes {} "
                                        "entries; the limit is {}. csr and hyb do not",
                                        stored, kMaxElements));
}

std::size_t stored_entries(const Pattern& pattern, const Parameters& p) {
  const std::size_t height = rows_of_one_length(p);
  std::size_t stored = 0;
  for (std::size_t top = 0; top < pattern.extent.rows; top += height) {
    std::size_t longest = 0;
    for (std::size_t i = top; i < std::min(top + height, pattern.extent.rows); ++i)
      longest = std::max<std::size_t>(longest, pattern.starts[i + 1] - pattern.starts[i]);
    stored += longest * height;
  }
  return within_limit(stored);
}

void refine(Case& c) {
  for (const char* name : {"m", "n", "k"}) require_size(c, name, 1, kMaxSparseOrder);
  const auto call = contract::read<contract::Spmv>(c.parameters);
  if (!std::isfinite(call.alpha.real() + call.beta.real()))
    throw CaseError("alpha", "it and beta must be finite");
  if (call.format == SparseFormat::Dense) within_limit(c.parameters.count("m") * call.n);
  if (rows_of_one_length(c.parameters) == 1) return;
  // What is evident now is refused before anything is generated.
  if (const auto* literal = std::get_if<Literal>(&c.sources.at("a"))) {
    if (const auto operand = literal->load(); operand->pattern)
      stored_entries(*operand->pattern, c.parameters);
  } else if (has_full_row(std::get<Generated>(c.sources.at("a")))) {
    within_limit(rows_of_one_length(c.parameters) * c.parameters.count(c.has("b") ? "k" : "n"));
  }
}

void prepare_with_dense(Setup& setup, contract::Role name, bool transpose) {
  const Operand& a = setup.send_sparse("a", kSparseA);
  const std::size_t stored = stored_entries(*a.pattern, setup.parameters());
  setup.problem().converted_bytes = {stored * size_of(setup.type()),
                                     stored * sizeof(std::uint32_t)};
  const Array b = transpose ? transposed(setup.send(name)) : setup.send(name);
  const Extent extent{a.extent().rows, b.extent.cols, b.extent.is_matrix};
  const auto old = setup.has("y") ? setup.shared("y") : nullptr;
  const auto dense = std::make_shared<const WideMatrix>(widened(b));
  const auto call = contract::read<contract::Spmv>(setup.parameters());
  const Wide alpha = call.alpha.real();
  const Wide beta = call.beta.real();
  const Sums unscaled = sparse_product(a, *dense);
  Sums sums = Sums::zero(extent.rows, extent.cols);
  sums.add_scaled(call.alpha, unscaled, false);
  for (const Wide& magnitude : unscaled.magnitude.data()) {
    if (alpha != 1) sums.overflow_early.push_back(2 * magnitude > format_of(setup.type()).highest);
  }
  note_range_errors(sums, unscaled, {call.alpha, a.values, b}, format_of(setup.type()));
  if (old) sums.add_scaled(call.beta, old->values);
  const auto terms_with = [=, sparse = setup.shared("a")](const Wide& times,
                                                          const Wide& of_old) -> Terms {
    return [=](std::size_t sum, const auto& take) {
      const Pattern& pattern = *sparse->pattern;
      const std::size_t row = sum / dense->size2();
      if (old && of_old != 0) take(of_old * old->values[sum]);
      for (std::size_t e = pattern.starts[row]; e < pattern.starts[row + 1]; ++e)
        take(times * sparse->values[e] * (*dense)(pattern.columns[e], sum % dense->size2()));
    };
  };
  Summands summands{longest_row(*a.pattern), setup.whole_inputs(), terms_with(alpha, beta)};
  if (changes_rounding(call.alpha)) summands.before_scaling = {terms_with(1, 0)};
  Check check = summed(std::move(sums), setup.type(), std::move(summands));
  if (!old) return setup.result(extent, std::move(check));
  setup.update(contract::kResult, old->values, std::move(check));
}

/// The device's entries in the order of `wanted`, then the sum of the magnitudes of all others.
Array entries_in(const Pattern& wanted, const Outputs& outputs, ScalarType type) {
  const auto output = [&](contract::Role name, ScalarType its_type) -> const Array& {
    const auto found = outputs.find(name);
    if (found == outputs.end() || found->second.type != its_type)
      throw MalformedOutput("a part is missing");
    return found->second;
  };
  const Array& starts = output(kSparseResult.starts, ScalarType::U32);
  const Array& columns = output(kSparseResult.columns, ScalarType::U32);
  const Array& values = output(kSparseResult.values, type);
  if (starts.components() != wanted.starts.size() || columns.components() != values.components())
    throw MalformedOutput("it has the wrong size");
  Array result(type, Extent::vector(wanted.columns.size() + 1));
  for (std::size_t row = 0; row < wanted.extent.rows; ++row) {
    const auto end = starts.get<std::uint32_t>(row + 1);
    if (end < starts.get<std::uint32_t>(row) || end > columns.components())
      throw MalformedOutput(fmt::format("row {} has impossible bounds", row));
    const auto last = wanted.columns.begin() + wanted.starts[row + 1];
    for (std::size_t e = starts.get<std::uint32_t>(row); e < end; ++e) {
      const auto column = columns.get<std::uint32_t>(e);
      if (column >= wanted.extent.cols)
        throw MalformedOutput(fmt::format("row {} has an entry in column {}", row, column));
      const auto at = std::lower_bound(wanted.columns.begin() + wanted.starts[row], last, column);
      const bool known = at != last && *at == column;
      const auto index =
          static_cast<std::size_t>((known ? at : wanted.columns.end()) - wanted.columns.begin());
      result.set(index, result[index] + (known ? values[e] : Wide(abs(values[e]))));
    }
  }
  return result;
}

void expect_sparse(Setup& setup, const std::shared_ptr<const Pattern>& pattern, Check check) {
  check.derive = [pattern, type = setup.type()](const Outputs& outputs) {
    return entries_in(*pattern, outputs, type);
  };
  check.locate = [pattern](std::size_t e) -> std::string {
    if (e == pattern->columns.size()) return "the sum of the entries outside the pattern";
    return fmt::format("result[{}, {}]", pattern->row_of(e), pattern->columns[e]);
  };
  setup.check(std::move(check));
}

/// The terms of each entry of a b, whose pattern is `result`.
Terms sparse_terms(const Setup& setup, const std::shared_ptr<const Pattern>& result) {
  return [a = setup.shared("a"), b = setup.shared("b"), result](std::size_t sum, const auto& take) {
    if (sum == result->columns.size()) return;
    const std::size_t i = result->row_of(sum);
    for (std::size_t e = a->pattern->starts[i]; e < a->pattern->starts[i + 1]; ++e) {
      const std::size_t k = a->pattern->columns[e];
      for (std::size_t f = b->pattern->starts[k]; f < b->pattern->starts[k + 1]; ++f) {
        if (b->pattern->columns[f] == result->columns[sum]) take(a->values[e] * b->values[f]);
      }
    }
  };
}

void prepare_sparse_times_sparse(Setup& setup, const contract::Spgemm& /*call*/) {
  const Operand& a = setup.send_sparse("a", kSparseA);
  const Operand& b = setup.send_sparse("b", contract::kSparseB);
  Pattern pattern{Extent::matrix(a.extent().rows, b.extent().cols), {0}, {}};
  std::vector<std::pair<Wide, Wide>> entries;
  for (std::size_t i = 0; i < pattern.extent.rows; ++i) {
    std::map<std::uint32_t, std::pair<Wide, Wide>> row;
    for (std::size_t e = a.pattern->starts[i]; e < a.pattern->starts[i + 1]; ++e) {
      const std::size_t k = a.pattern->columns[e];
      for (std::size_t f = b.pattern->starts[k]; f < b.pattern->starts[k + 1]; ++f) {
        auto& [value, magnitude] = row[b.pattern->columns[f]];
        value += a.values[e] * b.values[f];
        magnitude += abs(a.values[e] * b.values[f]);
      }
    }
    for (const auto& [column, entry] : row) {
      pattern.columns.push_back(column);
      entries.push_back(entry);
    }
    if (entries.size() > kMaxElements)
      throw CaseError("b", fmt::format("the product has over {} entries", kMaxElements));
    pattern.starts.push_back(static_cast<std::uint32_t>(entries.size()));
  }
  Sums sums = Sums::zero(entries.size() + 1, 1);
  for (std::size_t e = 0; e < entries.size(); ++e)
    std::tie(sums.value(e, 0), sums.magnitude(e, 0)) = entries[e];
  const auto result = std::make_shared<const Pattern>(std::move(pattern));
  expect_sparse(
      setup, result,
      summed(std::move(sums), setup.type(),
             {longest_row(*a.pattern), setup.whole_inputs(), sparse_terms(setup, result)}));
}

void prepare_times_vector(Setup& setup, const contract::Spmv& /*call*/) {
  prepare_with_dense(setup, contract::kX, false);
}

void prepare_times_dense(Setup& setup, const contract::Spmm& call) {
  prepare_with_dense(setup, contract::kB, call.transposed);
}

void prepare_copy(Setup& setup, const contract::SparseCopy& /*call*/) {
  const Operand& a = setup.send_sparse("a", kSparseA);
  WideMatrix values = zeros(a.values.components() + 1, 1);
  for (std::size_t e = 0; e < a.values.components(); ++e) values(e, 0) = a.values[e];
  expect_sparse(setup, std::make_shared<const Pattern>(*a.pattern), same_values(std::move(values)));
}

const Registration kTimesVector([] {
  return Operation{"spmv",
                   "alpha a x for sparse a, plus beta y if the case has y",
                   "sum",
                   real_types(),
                   {format_parameter(), source_parameter(),
                    Parameter::scalar("alpha", "factor of the product", 1),
                    Parameter::scalar("beta", "factor of y", 1)},
                   [](const Case& c) {
                     Signature signature{
                         {sparse_slot("a", "m", "n"), {"x", Shape::vector("n"), Needs::Finite}},
                         Shape::vector("m")};
                     if (c.has("y")) signature.operands.push_back({"y", *signature.result});
                     return signature;
                   },
                   prepare_times_vector,
                   refine};
});

const Registration kTimesDense([] {
  return Operation{"spmm",
                   "sparse a times dense op(b)",
                   "sum",
                   real_types(),
                   {format_parameter(), source_parameter(), transpose_parameter("b"),
                    layout_override("c", contract::kResult)},
                   [](const Case& c) {
                     return Signature{{sparse_slot("a", "m", "k"),
                                       {"b", Shape::matrix("k", "n", c.parameters.flag("trans_b")),
                                        Needs::Finite}},
                                      Shape::matrix("m", "n")};
                   },
                   prepare_times_dense,
                   refine};
});

const Registration kTimesSparse([] {
  return Operation{
      "spgemm",
      "sparse a times sparse b, all in CSR",
      "sum",
      real_types(),
      {source_parameter()},
      [](const Case& /*c*/) {
        return Signature{{sparse_slot("a", "m", "k"), sparse_slot("b", "k", "n")}, std::nullopt};
      },
      prepare_sparse_times_sparse,
      refine};
});

const Registration kCopy([] {
  return Operation{"sparse_copy",
                   "a copy of the CSR matrix a, after the original was overwritten",
                   "exact",
                   real_types(),
                   {Parameter::choice<contract::SparseCopy::By>("by", "how the copy is made"),
                    source_parameter()},
                   [](const Case& /*c*/) {
                     return Signature{{sparse_slot("a", "m", "n")}, std::nullopt};
                   },
                   prepare_copy,
                   refine};
});

}  // namespace vclcheck::ops::sparse_products
