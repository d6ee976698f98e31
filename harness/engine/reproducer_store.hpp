#pragma once

#include "harness/engine/examination.hpp"

namespace vclcheck {

/// Spreads a run's reproducers over its groups of failures, which are known only at its end.
class ReproducerStore {
 public:
  ReproducerStore(std::filesystem::path folder, std::size_t most)
      : folder_(std::move(folder)), most_(most) {}

  /// The first failures, and the first of each operation and target, are written at once, so that
  /// a killed run leaves some. `index` is the result's place in the report. Throws InputError.
  void offer(const PreparedCase& prepared, const BoundTarget& target, Examination& examination,
             std::size_t index);
  /// Takes the groups in turn, the smallest cases first. Throws InputError.
  void write_the_rest(Report& report);

  /// The results that `write_the_rest` gave a reproducer.
  [[nodiscard]] const std::vector<std::size_t>& late() const { return late_; }
  /// A line about the failures that got none, if there are any.
  [[nodiscard]] std::string shortfall() const;

 private:
  /// Its problem is made again when it is needed, since that may be large.
  struct Waiting {
    const NamedCase* named;
    const BoundTarget* target;
    Attempt attempt;
  };

  [[nodiscard]] bool has_room() const;
  void write(const PreparedCase& prepared, const BoundTarget& target, Examination& examination);

  std::filesystem::path folder_;
  std::size_t most_;
  std::size_t offered_ = 0;
  std::size_t written_ = 0;
  std::uint64_t written_bytes_ = 0;
  std::uint64_t waiting_bytes_ = 0;
  std::set<std::pair<std::size_t, std::string>> served_;
  std::map<std::size_t, Waiting> waiting_;
  std::vector<std::size_t> late_;
};

}  // namespace vclcheck
