// What Octave's `save` writes: for each variable, lines like "# type: matrix", and then numbers
// whose meaning depends on that type.

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/formats/entries.hpp"
#include "harness/formats/lines.hpp"
#include "harness/formats/matrix_file.hpp"

namespace vclcheck {
namespace {

class OctaveVariable {
 public:
  explicit OctaveVariable(std::size_t line) : line_(line) {}

  void take(std::string_view text, std::size_t line) {
    if (!boost::starts_with(text, "#")) {
      for (const std::string_view word : words_of(text)) words_.push_back({word, line});
    } else if (const std::size_t colon = text.find(':'); colon != text.npos) {
      keys_.emplace(trimmed(text.substr(1, colon - 1)), trimmed(text.substr(colon + 1)));
    }
  }

  Operand read() {
    const std::string_view type = keys_["type"];
    if (boost::ends_with(type, "range")) return range();
    if (boost::ends_with(type, "scalar") || type == "bool") return listed(Extent::vector(1));
    if (!boost::ends_with(type, "matrix") || boost::starts_with(type, "permutation")) {
      throw FormatError(line_, "Octave's type " + excerpt(type) +
                                   " is not read; export a matrix with: dlmwrite('A.csv', full(A), "
                                   "'precision', 17)");
    }
    if (keys_.count("ndims") != 0) return by_columns();
    const Extent extent = Extent::matrix(size("rows"), size("columns"));
    if (boost::contains(type, "sparse")) return sparse(extent);
    return boost::contains(type, "diagonal") ? diagonal(extent) : listed(extent);
  }

 private:
  struct Word {
    std::string_view text;
    std::size_t line;
  };

  std::size_t size(const char* key) { return parse_count(keys_[key], key, 0, kMaxElements, line_); }

  [[nodiscard]] std::size_t count_at(std::size_t at, std::size_t least) const {
    return parse_count(words_[at].text, "size or index", least, kMaxElements, words_[at].line);
  }

  [[nodiscard]] Number number_at(std::size_t at) const {
    const auto [text, line] = words_[at];
    if (const auto pair = parse_pair(text, line)) return *pair;
    if (const auto number = parse_real(text, line)) return *number;
    throw FormatError(line, excerpt(text) + " is no number");
  }

  void expect_words(std::size_t count) const {
    if (words_.size() == count) return;
    throw FormatError(line_, fmt::format("this variable should have {} numbers, but has {}", count,
                                         words_.size()));
  }

  [[nodiscard]] Operand listed(Extent extent) const {
    expect_words(extent.count());
    std::vector<Number> numbers(words_.size());
    for (std::size_t e = 0; e < numbers.size(); ++e) numbers[e] = number_at(e);
    return operand_from(numbers, extent);
  }

  /// The sizes come first. The pages of three dimensions become a stack.
  Operand by_columns() {
    const std::size_t dimensions = parse_count(keys_["ndims"], "number of dimensions", 2, 3, line_);
    if (words_.size() < dimensions) expect_words(dimensions);
    const Extent page = Extent::matrix(count_at(0, 1), count_at(1, 1));
    const std::size_t pages = dimensions == 3 ? count_at(2, 1) : 1;
    Entries entries(Extent::matrix(pages * page.rows, page.cols), Symmetry::General, true, line_);
    expect_words(dimensions + pages * page.count());
    for (std::size_t e = 0; e < pages * page.count(); ++e) {
      entries.add(number_at(dimensions + e), e / page.count() * page.rows + e % page.rows,
                  e % page.count() / page.rows, line_);
    }
    Operand operand = std::move(entries).finish();
    if (dimensions == 3) operand.leading = {pages};
    return operand;
  }

  Operand sparse(Extent extent) {
    Entries entries(extent, Symmetry::General, false, line_);
    expect_words(3 * size("nnz"));
    for (std::size_t e = 0; e < words_.size(); e += 3)
      entries.add(number_at(e + 2), count_at(e, 1) - 1, count_at(e + 1, 1) - 1, words_[e].line);
    return std::move(entries).finish();
  }

  [[nodiscard]] Operand diagonal(Extent extent) const {
    Entries entries(extent, Symmetry::General, false, line_);
    expect_words(std::min(extent.rows, extent.cols));
    for (std::size_t i = 0; i < words_.size(); ++i) entries.add(number_at(i), i, i, line_);
    return std::move(entries).finish();
  }

  /// Base, limit and increment.
  [[nodiscard]] Operand range() const {
    expect_words(3);
    const auto base = static_cast<double>(number_at(0).re);
    const auto limit = static_cast<double>(number_at(1).re);
    const auto step = static_cast<double>(number_at(2).re);
    // The limit counts as reached within rounding.
    const double steps = std::floor((limit - base) / step * (1 + 1e-15));
    if (!(steps >= 0 && steps < kMaxElements))
      throw FormatError(line_, fmt::format("a range must have 1 to {} elements", kMaxElements));
    Array values(ScalarType::F64, Extent::matrix(1, static_cast<std::size_t>(steps) + 1));
    for (std::size_t i = 0; i < values.components(); ++i) {
      const double value = base + static_cast<double>(i) * step;
      values.put(i, step > 0 ? std::min(value, limit) : std::max(value, limit));
    }
    return {std::move(values), std::nullopt};
  }

  std::size_t line_;
  std::map<std::string_view, std::string_view> keys_;
  std::vector<Word> words_;
};

}  // namespace

std::optional<Operand> parse_octave(std::string_view content, const FileKeys& keys) {
  constexpr std::string_view kName = "# name: ";
  std::vector<std::string> names;
  std::vector<OctaveVariable> variables;
  for (Lines lines(content); const auto line = lines.next();) {
    const std::string_view text = trimmed(*line);
    if (boost::starts_with(text, kName) &&
        boost::starts_with(Lines(lines).next().value_or(""), "# type: ")) {
      names.emplace_back(text.substr(kName.size()));
      variables.emplace_back(lines.number());
    } else if (!variables.empty()) {
      variables.back().take(text, lines.number());
    } else if (!text.empty() && text[0] != '#') {
      break;
    }
  }
  if (variables.empty()) return std::nullopt;
  return variables[chosen_array(names, keys)].read();
}

}  // namespace vclcheck
