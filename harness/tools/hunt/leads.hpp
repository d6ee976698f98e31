#pragma once

#include <map>
#include <set>

#include "harness/results/result.hpp"
#include "reference/cases/case.hpp"

namespace vclcheck {

/// What a hunt has learnt: the cases whose neighbours are worth a draw.
class Leads {
 public:
  /// A case becomes a lead if its outcome is new, or if it came closer to its limit than any other
  /// of its operation and type.
  void learn(const Case& c, const Result& result);

  /// The most promising one. Each is given only a few times.
  std::optional<Case> next();

 private:
  struct Lead {
    Case content;
    std::size_t draws_left;
  };

  std::set<std::string> outcomes_;
  std::map<std::string, double> closest_;
  std::multimap<double, Lead> by_share_of_limit_;
};

}  // namespace vclcheck
