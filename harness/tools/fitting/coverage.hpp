#pragma once

#include "harness/engine/examination.hpp"

namespace vclcheck {

/// What the passed cases of a user's code have covered, and what its `where` ruled out.
class Coverage {
 public:
  void add(const NamedCase& named, const BoundTarget& target, const Result& result);
  /// A few lines for each kernel and program; nothing for any other library.
  [[nodiscard]] std::string text() const;

 private:
  struct Tally {
    std::size_t passed = 0;
    std::size_t fitted = 0;
    std::size_t unlike_sizes = 0;
    std::set<std::string> types;
    std::map<std::string, std::set<std::size_t>> sizes;
    std::map<std::string, std::size_t> by_sanitizer;
    bool is_kernel = false;
    bool is_past_24_bits = false;
    bool is_past_31_bits = false;

    [[nodiscard]] std::string text() const;
  };

  std::map<std::string, Tally> by_code_;
  std::map<std::string, std::map<std::string, std::size_t>> ruled_out_;  ///< By target and reason.
};

}  // namespace vclcheck
