#include "reference/judge/pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace vclcheck {
namespace {

/// The indices along one axis at which something is wrong.
class WrongIndices {
 public:
  WrongIndices(std::string noun, std::size_t size) : noun_(std::move(noun)), is_wrong_(size) {}

  void add(std::size_t index) { is_wrong_[index] = true; }

  /// Empty if they are everywhere, or anywhere. Some values in a wrong stretch are right by chance.
  [[nodiscard]] std::string text() const {
    std::vector<std::size_t> wrong;
    std::size_t step = 0;
    for (std::size_t i = 0; i < is_wrong_.size(); ++i) {
      if (!is_wrong_[i]) continue;
      if (!wrong.empty()) step = std::gcd(step, i - wrong.back());
      wrong.push_back(i);
    }
    const std::size_t first = wrong.front();
    const std::size_t last = wrong.back();
    const bool reaches_the_end = last + std::max<std::size_t>(step, 1) >= is_wrong_.size();
    if (first == 0 && reaches_the_end && step <= 1) return "";
    if (first == last && (first == 0 || reaches_the_end))
      return fmt::format("in the {} {}", first == 0 ? "first" : "last", noun_);
    if (first == last) return fmt::format("in {} {}", noun_, first);
    if (4 * wrong.size() < 3 * ((last - first) / step + 1)) return "";
    if (step > 1)
      return wrong.size() < 4
                 ? ""
                 : fmt::format("in one {} of every {}, from {} on", noun_, step, first);
    if (reaches_the_end) return fmt::format("from {} {} on", noun_, first);
    return fmt::format("from {0} {1} to {0} {2}", noun_, first, last);
  }

 private:
  std::string noun_;
  std::vector<bool> is_wrong_;
};

}  // namespace

std::string pattern_of(const std::vector<std::size_t>& elements, Extent extent,
                       std::size_t matrices) {
  if (elements.size() < 2) return "";
  if (elements.size() == extent.count())
    return fmt::format("all {} values are wrong", elements.size());
  const std::size_t rows = extent.rows / matrices;
  std::array axes{WrongIndices("matrix", matrices),
                  WrongIndices(extent.is_matrix ? "row" : "element", rows),
                  WrongIndices("column", extent.cols)};
  std::array<std::size_t, 3> by_side{};
  for (const std::size_t element : elements) {
    const std::size_t row = element / extent.cols % rows;
    const std::size_t col = element % extent.cols;
    axes[0].add(element / extent.cols / rows);
    axes[1].add(row);
    axes[2].add(col);
    ++by_side.at(col == row ? 1 : (col > row ? 0 : 2));
  }
  std::vector<std::string> places;
  for (std::size_t side = 0; side < by_side.size(); ++side) {
    // A few values, or a few rows or columns, lie on one side by chance.
    const std::size_t on_that_side = matrices * (side == 1 ? rows : rows * (rows - 1) / 2);
    if (rows == extent.cols && rows > 3 && by_side.at(side) == elements.size() &&
        4 * elements.size() >= 3 * on_that_side)
      places.push_back(fmt::format("{} the diagonal", std::array{"above", "on", "below"}.at(side)));
  }
  for (std::size_t axis = 0, end = places.empty() ? axes.size() : 0; axis < end; ++axis) {
    if (std::string place = axes.at(axis).text(); !place.empty())
      places.push_back(std::move(place));
  }
  return fmt::format("{} of {} values are wrong{}{}", elements.size(), extent.count(),
                     places.empty() ? "" : ", all ", fmt::join(places, " and "));
}

}  // namespace vclcheck
