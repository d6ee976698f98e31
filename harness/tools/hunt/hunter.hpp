#pragma once

#include <filesystem>

#include "harness/engine/campaign.hpp"
#include "harness/tools/hunt/cause.hpp"
#include "harness/tools/hunt/leads.hpp"
#include "harness/tools/hunt/second_opinion.hpp"

namespace vclcheck {

struct HuntPlan {
  std::vector<const Operation*> operations;
  std::size_t most_cases;
  bool shrinks;
  std::filesystem::path folder;
  std::vector<std::string> witnesses;  ///< Globs.
  std::chrono::steady_clock::time_point deadline{};
};

/// Runs random cases on one target, round after round of one for each operation. Such a case
/// depends only on the seed, the round, the operation and what the library offers. After each, it
/// tries a variant of a lead.
class Hunter {
 public:
  Hunter(const HuntPlan& hunt, Lane& lane)
      : hunt_(hunt),
        plan_(lane.campaign.plan()),
        lane_(lane),
        second_opinion_(plan_, lane.target(), hunt.witnesses) {}

  /// It is told whether a red result has a new cause.
  using Sink = std::function<void(const Result&, bool is_new)>;

  /// Until the deadline, an interruption or the loss of the device.
  void run(const Sink& take);

 private:
  [[nodiscard]] std::optional<NamedCase> drawn(const Operation& operation, std::size_t round) const;
  [[nodiscard]] std::optional<NamedCase> variant_of_a_lead();
  [[nodiscard]] bool goes_on() const;
  /// Says whether it gave a result.
  bool try_case(const std::optional<NamedCase>& named, const Sink& take);
  [[nodiscard]] bool is_worth_running(const PreparedCase& prepared) const;
  /// Fills in the result's reproducer, and says whether its cause is new.
  bool follow_up(Failure& failure);
  /// Gives its file, or nothing if that cannot be written.
  [[nodiscard]] std::string save(const Failure& failure) const;

  const HuntPlan& hunt_;
  const Plan& plan_;
  Lane& lane_;
  SecondOpinion second_opinion_;
  Leads leads_;
  std::size_t variants_ = 0;
  std::size_t done_ = 0;
  std::vector<std::pair<Cause, std::string>> causes_;  ///< With their case files.
};

}  // namespace vclcheck
