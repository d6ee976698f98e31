#include "harness/suite/pairs.hpp"

#include <numeric>
#include <utility>

#include "reference/generators/random.hpp"

namespace vclcheck {
namespace {

/// Starts each point from a pair that has not met, and fills in the values that add the most.
class PairCovering {
 public:
  explicit PairCovering(const std::vector<std::size_t>& sizes)
      : sizes_(sizes), longest_first_(sizes.size()) {
    std::iota(longest_first_.begin(), longest_first_.end(), 0);
    std::stable_sort(longest_first_.begin(), longest_first_.end(),
                     [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
    for (const std::size_t size : sizes) starts_.push_back(std::exchange(values_, values_ + size));
    have_met_.resize(values_ * values_);
  }

  std::vector<Picks> points() && {
    for (auto first = longest_first_.begin(); first != longest_first_.end(); ++first) {
      for (auto second = first + 1; second != longest_first_.end(); ++second)
        cover(*first, *second);
    }
    return std::move(points_);
  }

 private:
  [[nodiscard]] std::size_t place(std::size_t one, std::size_t its, std::size_t other,
                                  std::size_t others) const {
    return (starts_[one] + its) * values_ + starts_[other] + others;
  }

  void cover(std::size_t one, std::size_t other) {
    for (std::size_t i = 0; i < sizes_[one]; ++i) {
      for (std::size_t j = 0; j < sizes_[other]; ++j) {
        if (have_met_[place(one, i, other, j)]) continue;
        Picks point(sizes_.size());
        point[one] = i;
        point[other] = j;
        add(std::move(point), {one, other});
      }
    }
  }

  void add(Picks point, std::vector<std::size_t> chosen) {
    for (const std::size_t list : longest_first_) {
      if (list == chosen[0] || list == chosen[1]) continue;
      point[list] = best_value(list, point, chosen);
      chosen.push_back(list);
    }
    for (const std::size_t one : chosen) {
      for (const std::size_t other : chosen)
        have_met_[place(one, point[one], other, point[other])] = true;
    }
    points_.push_back(std::move(point));
  }

  /// Chance decides between equals, so that many triples meet as well.
  std::size_t best_value(std::size_t list, const Picks& point,
                         const std::vector<std::size_t>& chosen) {
    const auto gain = [&](std::size_t value) {
      return std::count_if(chosen.begin(), chosen.end(), [&](std::size_t other) {
        return !have_met_[place(list, value, other, point[other])];
      });
    };
    const std::size_t start = random_.below(sizes_[list]);
    std::pair best{start, gain(start)};
    for (std::size_t step = 1; step < sizes_[list]; ++step) {
      const std::size_t value = (start + step) % sizes_[list];
      if (const auto its = gain(value); its > best.second) best = {value, its};
    }
    return best.first;
  }

  const std::vector<std::size_t>& sizes_;
  std::vector<std::size_t> longest_first_;
  std::vector<std::size_t> starts_;  ///< Of each list, among the values of all.
  std::size_t values_ = 0;
  std::vector<bool> have_met_;
  std::vector<Picks> points_;
  Random random_{1};
};

}  // namespace

std::vector<Picks> covering_pairs(const std::vector<std::size_t>& sizes) {
  return PairCovering(sizes).points();
}

}  // namespace vclcheck
