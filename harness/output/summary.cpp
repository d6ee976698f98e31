#include "harness/output/summary.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <map>
#include <set>

#include "harness/output/unchecked.hpp"
#include "harness/results/caveats.hpp"
#include "harness/results/digits.hpp"
#include "harness/results/nodes.hpp"
#include "harness/support/text.hpp"

namespace vclcheck {
namespace {

/// Complex types count with their parts and all integers as one, which keeps the table narrow.
std::string digits_column(const std::string& type_name) {
  const std::optional<ScalarType> type = scalar_type_named(type_name);
  if (!type) return type_name;
  return is_integer(*type) ? "int" : std::string(name_of(component_of(*type)));
}

struct Tally {
  std::map<Status, std::size_t> counts;
  std::map<std::string, double> worst_by_type;
  std::map<std::string, double> fewest_digits;  ///< By column.

  void add(const Result& result) {
    ++counts[result.status];
    // Known defects and ill-posed inputs would drown the figure that describes the device.
    if (result.status == Status::Xfail || is_unchecked(result.status)) return;
    if (result.digits) {
      double& fewest =
          fewest_digits.try_emplace(digits_column(result.type), HUGE_VAL).first->second;
      fewest = std::min(fewest, *result.digits);
    }
    if (!result.rel_error) return;
    double& worst = worst_by_type[result.type];
    worst = std::max(worst, *result.rel_error);
  }

  [[nodiscard]] std::string counts_text() const {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts)
      parts.push_back(fmt::format("{} {}", count, name_of(status)));
    return parts.empty() ? "no results" : boost::join(parts, ", ");
  }
};

struct TargetTally {
  Tally total;
  std::map<std::string, Tally> by_op;
  UncheckedResults unchecked;
};

std::vector<TargetTally> tally_targets(const Report& report) {
  std::vector<TargetTally> tallies(report.targets.size());
  for (const Result& result : report.results) {
    TargetTally& tally = tallies[result.target];
    tally.total.add(result);
    tally.by_op[result.op].add(result);
    tally.unchecked.add(result);
  }
  return tallies;
}

std::vector<std::string> tally_row(const std::string& name, Tally tally, const Tally& total) {
  const bool is_heading = name.empty();
  std::vector<std::string> row{is_heading ? "  operation" : "  " + name};
  for (const auto& entry : total.counts) {
    const std::size_t count = tally.counts[entry.first];
    row.push_back(count == 0 ? "." : std::to_string(count));
    if (is_heading) row.back() = name_of(entry.first);
  }
  if (!total.worst_by_type.empty()) row.emplace_back("|");
  for (const std::string_view type : kScalarTypeNames) {
    if (total.worst_by_type.count(std::string(type)) == 0) continue;
    const auto worst = tally.worst_by_type.find(std::string(type));
    if (worst == tally.worst_by_type.end()) {
      row.emplace_back(is_heading ? type : ".");
    } else {
      row.push_back(worst->second == 0 ? "0" : fmt::format("{:.1e}", worst->second));
    }
  }
  return row;
}

void add_digits(std::vector<std::vector<std::string>>& rows, const TargetTally& tally) {
  if (tally.total.fewest_digits.empty()) return;
  for (std::vector<std::string>& row : rows) row.emplace_back("|");
  for (const auto& column : tally.total.fewest_digits) {
    auto row = rows.begin();
    row->push_back(column.first);
    for (const auto& op : tally.by_op) {
      std::string& cell = (++row)->emplace_back(".");
      const auto fewest = op.second.fewest_digits.find(column.first);
      if (fewest == op.second.fewest_digits.end()) continue;
      cell = std::isinf(fewest->second) ? "exact"
                                        : fmt::format("{:.1f}", rounded_digits(fewest->second));
    }
  }
}

std::string target_table(TargetTally tally, const TestedTarget& target) {
  for (auto op = tally.by_op.begin(); op != tally.by_op.end();)
    op = tally.unchecked.stands_for(op->first, target) ? tally.by_op.erase(op) : std::next(op);
  std::vector<std::vector<std::string>> rows{tally_row("", {}, tally.total)};
  for (const auto& [op, counts] : tally.by_op) rows.push_back(tally_row(op, counts, tally.total));
  add_digits(rows, tally);
  return aligned(rows, 1) + tally.unchecked.text(target);
}

std::string left_out_text(const Report& report) {
  std::size_t count = 0;
  for (const Run& run : report.runs) count += run.left_out;
  if (count == 0) return "";
  return fmt::format("Left out: {} of `if_offered` cases that the library does not offer\n",
                     count == 1 ? "1 run" : fmt::format("{} runs", count));
}

std::string caveats_text(const Report& report) {
  std::string text;
  for (const Caveat& caveat : caveats_of(report)) text += "NOTE: " + caveat.text + '\n';
  return text;
}

/// Of a complete report.
std::string conclusion(const Report& report) {
  switch (report.exit_code()) {
    case ExitCode::Ok:
      return "OK" + reservation(report);
    case ExitCode::NothingChecked:
      return "NOTHING WAS CHECKED";
    default:
      return "FAILED";
  }
}

}  // namespace

std::string remarks_text(const Report& report) {
  std::string text = left_out_text(report) + caveats_text(report);
  for (const std::string& problem : report.problems) text += "PROBLEM: " + problem + '\n';
  for (const Gap& gap : report.missing()) text += "INCOMPLETE: " + gap.message + '\n';
  return text;
}

std::string summary_text(const Report& report) {
  const std::vector<TargetTally> tallies = tally_targets(report);
  const bool has_digits = std::any_of(tallies.begin(), tallies.end(), [](const TargetTally& tally) {
    return !tally.total.fewest_digits.empty();
  });
  const std::vector<FailureGroup> groups = failure_groups(report);
  std::size_t red = 0;
  for (const FailureGroup& group : groups) red += group.results.size();
  const bool has_tables = red <= kFewFailures;
  std::string text;
  if (!tallies.empty() && has_tables) {
    text = fmt::format("\nResults by status | worst rel_error by type{}\n",
                       has_digits ? " | fewest correct digits that a pass guarantees" : "");
  }
  std::vector<std::vector<std::string>> totals;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const TestedTarget& target = report.targets[i];
    text += fmt::format(
        "{}{}: {}, {}{}\n{}", has_tables || i == 0 ? "\n" : "", report.target_label(i),
        target.device.name, target.device.driver,
        report.names_libraries() ? "; " + target.library_details() : "",
        has_tables ? target_table(tallies[i], target) : tallies[i].unchecked.text(target));
    totals.push_back({report.target_label(i), tallies[i].total.counts_text()});
  }
  if (red > 0) {
    text += fmt::format("\n{} in {}; `vclcheck explain REPRODUCER` finds the cause\n{}",
                        red == 1 ? "1 failure" : fmt::format("{} failures", red),
                        groups.size() == 1 ? "1 group" : fmt::format("{} groups", groups.size()),
                        groups_text(groups, report, !has_tables));
  }
  text += '\n' + aligned(totals, 2) + remarks_text(report);
  if (report.complete) text += conclusion(report) + '\n';
  const std::string nodes = nodes_verdict(report);
  return nodes.empty() ? text : text + nodes + '\n';
}

std::string changes_text(const std::vector<Change>& changes, const Report& before,
                         const Report& after) {
  constexpr std::ptrdiff_t kMostOfAKind = 50;
  std::string text;
  for (auto first = changes.begin(); first != changes.end();) {
    const auto last =
        std::find_if(first, changes.end(), [&](auto& c) { return c.kind != first->kind; });
    text += fmt::format("{} ({})\n", first->heading(), last - first);
    const bool are_failures = first->kind == Change::Kind::NewFailure;
    const bool are_many = are_failures && static_cast<std::size_t>(last - first) > kFewFailures;
    for (auto change = first; !are_many && change != last && change - first < kMostOfAKind;
         ++change) {
      text += "  " + boost::trim_copy(change->device + "  " + change->case_id) + '\n' +
              indented(change->detail, "    ");
    }
    if (are_failures)
      text += indented(groups_text(new_failure_groups(changes, after), after, are_many), "  ");
    if (!are_many && last - first > kMostOfAKind) text += "  ... --html and --json list them all\n";
    first = last;
  }
  for (const Gap& gap : before.missing())
    text += "NOTE: the old results are incomplete: " + gap.message + '\n';
  text += caveats_text(after);
  const auto regressions =
      std::count_if(changes.begin(), changes.end(), std::mem_fn(&Change::is_regression));
  return text + (regressions > 0 ? fmt::format("REGRESSED: {} changes for the worse\n", regressions)
                                 : "No regression" + reservation(after) + '\n');
}

std::string ctest_measurements(const Report& report) {
  std::string text;
  const auto add = [&](const std::string& name, double value) {
    const bool finite = std::isfinite(value);
    text += fmt::format("<CTestMeasurement type=\"{}\" name=\"{}\">{}</CTestMeasurement>\n",
                        finite ? "numeric/double" : "text/string", name, value);
  };
  for (const TargetTally& tally : tally_targets(report)) {
    for (const auto& [status, count] : tally.total.counts)
      add(std::string(name_of(status)), static_cast<double>(count));
    for (const auto& [op, counts] : tally.by_op) {
      for (const auto& [type, worst] : counts.worst_by_type)
        add(fmt::format("rel_error {} {}", op, type), worst);
    }
  }
  return text;
}

}  // namespace vclcheck
