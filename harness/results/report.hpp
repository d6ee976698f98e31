#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "harness/base/errors.hpp"
#include "harness/base/machine.hpp"
#include "harness/results/result.hpp"
#include "harness/suite/suite.hpp"
#include "harness/targets/bound_target.hpp"
#include "harness/targets/unavailable.hpp"
#include "protocol/messages.hpp"

namespace vclcheck {

/// A library on a device of some machine. Result files list these as `devices`.
struct TestedTarget {
  DeviceInfo device;
  std::string host;
  std::string library{kDefaultLibrary};
  std::string setting{};
  std::string version{};

  static TestedTarget of(const HostedTarget& target);

  [[nodiscard]] auto identity() const {
    return std::tie(host, device.id, device.driver, library, setting, version);
  }
  [[nodiscard]] bool shares_device_with(const TestedTarget& other) const;
  [[nodiscard]] std::string library_option() const;
  /// The version, and the setting if there is one.
  [[nodiscard]] std::string library_details() const;
};

struct Run {
  std::string id;
  std::string host;
  std::string time;
  std::string version;
  std::uint64_t seed = 0;
  std::string shard;
  bool strict_xpass = false;
  std::string suite{};  ///< A hash of the selected cases, which all shards of a run share.
  bool had_devices = true;
  /// Those that had a device, as the command line named them.
  std::vector<std::string> libraries{std::string(kDefaultLibrary)};
  std::size_t left_out = 0;  ///< Pairs of an `if_offered` case and a target that does not offer it.
  bool had_problems = false;  ///< Set in merging, where problems part from their runs.
  /// The hosts of `--on`, if any is behind a link. `host` then only judged.
  std::vector<std::string> machines{};

  /// A run that starts now, on this machine.
  static Run begin(std::uint64_t seed);
};

/// Something that makes a report incomplete.
struct Gap {
  enum class Kind { Results, Shards };

  Kind kind = Kind::Results;
  std::string message;
  std::vector<std::string> runs;  ///< Whole copies of the runs with these ids would close it.

  bool operator==(const Gap& other) const {
    return kind == other.kind && message == other.message && runs == other.runs;
  }
};

/// What one run found, or several merged.
struct Report {
  std::vector<Run> runs;
  std::vector<TestedTarget> targets;
  std::vector<Result> results;
  std::vector<std::string> problems;  ///< What is wrong apart from the results.
  std::vector<Unusable> unusable;
  std::vector<AbsentLibrary> absent_libraries;
  std::vector<std::string> warnings;  ///< About matrix files that may have been misread.
  bool complete = true;
  std::vector<Gap> gaps;  ///< Those found in reading it; see `missing`.
  /// One test of many under CTest, which cannot tell what other devices ran.
  bool is_one_test = false;

  /// Notes that results of this report's runs are missing.
  void add_loss(const std::string& message);
  /// Why it is incomplete; nothing if it is complete.
  [[nodiscard]] std::vector<Gap> missing() const;
  [[nodiscard]] bool has_links() const;
  /// Those with something to check.
  [[nodiscard]] std::set<std::string> hosts() const;
  /// Those on which no case passed, unless they ran a shard, which may hold nothing that can.
  [[nodiscard]] std::set<std::string> hosts_without_pass() const;
  /// Keeps the order of each target's results.
  void sort_by_target();
  /// Targets with the same identity become one.
  void merge(Report other);
  /// The id, with the host and driver where the report needs them to tell devices apart.
  [[nodiscard]] std::string device_label(std::size_t target) const;
  /// The name, with the setting if the report holds that library with several.
  [[nodiscard]] std::string library_label(std::size_t target) const;
  /// LIBRARY:DEVICE, or only the device unless the report `names_libraries`.
  [[nodiscard]] std::string target_label(std::size_t target) const;
  /// Whether it holds any library but the default.
  [[nodiscard]] bool names_libraries() const;
  [[nodiscard]] bool counts_as_red(const Result& result) const;
  [[nodiscard]] ExitCode exit_code() const;
};

}  // namespace vclcheck
