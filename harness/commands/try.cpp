// `try`: is float enough for this matrix?

#include "harness/commands/commands.hpp"
#include "harness/matrices/matrix_file.hpp"
#include "harness/output/summary.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"
#include "reference/algebra/conditioning.hpp"
#include "reference/cases/operation.hpp"

namespace vclcheck {
namespace {

/// The operands that an operation's files become.
struct FileRoles {
  std::string op;
  std::string first;
  std::string second{};
  std::string second_as_vector{};  ///< If it has another name when it is one row or column.
  bool inverts_first = false;
};

FileRoles file_roles_of(const std::string& op) {
  std::vector<std::string> known;
  for (const FileRoles& roles : {FileRoles{"inverse", "a", "", "", true},
                                 {"solve", "a", "b", "y", true},
                                 {"gemm", "a", "b"},
                                 {"gemv", "a", "x"}}) {
    if (roles.op == op) return roles;
    known.push_back(roles.op);
  }
  throw InputError(fmt::format("try: unknown operation '{}'{}", op, suggestion(op, known)));
}

Case case_from_files(const FileRoles& roles, const std::vector<fs::path>& files, ScalarType type) {
  const std::size_t wanted = roles.second.empty() ? 1 : 2;
  if (files.size() != wanted)
    throw InputError(
        fmt::format("try {} takes {} file{}", roles.op, wanted, wanted == 1 ? "" : "s"));
  Case c;
  c.operation = &operations().at(roles.op);
  c.type = type;
  c.sources[roles.first] = literal_from_file(files[0]);
  if (wanted == 2) {
    const Literal second = literal_from_file(files[1]);
    const bool is_vector =
        !roles.second_as_vector.empty() && std::min(second.extent.rows, second.extent.cols) == 1;
    c.sources[is_vector ? roles.second_as_vector : roles.second] = second;
  }
  c = resolved(c);
  check_values(c);
  return c;
}

std::string digits_text(double rel_error, ScalarType type) {
  const double most = -std::log10(static_cast<double>(format_of(type).roundoff));
  return fmt::format("{:.1f}", rel_error < 1 ? std::min(-std::log10(rel_error), most) : 0.0);
}

void describe_matrix(const Array& matrix, const std::vector<LocalTarget>& targets) {
  const Conditioning found = conditioning_of(matrix);
  say("order {}, condition number {} (1-norm)\n", matrix.extent.rows,
      std::isfinite(found.number) ? fmt::format("{:.3g}", found.number)
                                  : "infinite: the matrix is singular");
  if (!std::isfinite(found.number)) return;
  std::set<std::string> without_pivoting;
  for (const LocalTarget& target : targets) {
    if (!target.library.habits.pivots) without_pivoting.insert(library_title(target.library.name));
  }
  for (const std::string& library : without_pivoting) {
    if (found.pivoting_note.empty()) {
      say("{}'s own LU, which does not pivot, is safe for this matrix.\n", library);
    } else {
      say("Warning: {}. {}'s own LU does not pivot; the figures below are with the rows "
          "reordered on the host.\n",
          found.pivoting_note, library);
    }
  }
}

}  // namespace

ExitCode try_files(const TryOptions& options) {
  const FileRoles roles = file_roles_of(options.op);
  const auto table =
      std::make_shared<const CaseTable>(CaseTable{{options.files.at(0), "try"}, options.op, 0, {}});
  std::vector<NamedCase> cases;
  for (const ScalarType type : {ScalarType::F64, ScalarType::F32}) {
    try {
      const Case c = case_from_files(roles, options.files, type);
      cases.push_back({"try/" + options.op + "/" + parameter_id(c), c, table});
    } catch (const CaseError& error) {
      if (cases.empty()) throw InputError(options.files[0], 0, error.key + ": " + error.what());
      say("f32 is not enough: {}\n", error.what());
    }
  }
  auto [plan, report] =
      plan_run({options.targets}, {std::move(cases), options.files, ""}, options.reports);
  const std::vector<LocalTarget>& targets = plan.targets;
  if (roles.inverts_first)
    describe_matrix(make_inputs(plan.cases[0].content, 0).at(roles.first).values, targets);
  const PreparedCase in_double(plan.cases[0], plan.seed);

  std::vector<std::vector<std::string>> rows{
      {"device", "f32", "digits", "unrounded", "f64", "digits", "unrounded"}};
  for (std::size_t i = 0; i < targets.size(); ++i)
    rows.push_back({report.target_label(i), "-", "-", "-", "-", "-", "-"});
  std::string notes;
  std::vector<Result>& results = report.results;
  const RunEnd end =
      run_plan(plan, [&](const PreparedCase& prepared, const Examination& examination) {
        const Result& result = results.emplace_back(examination.result);
        const ScalarType type = prepared.named().content.type;
        auto cell = rows[result.target + 1].begin() + (type == ScalarType::F32 ? 1 : 4);
        cell[0] = name_of(result.status);
        if (const std::optional<Verdict>& verdict = examination.attempt.verdict) {
          const Habits& habits = targets[result.target].library.habits;
          const Check unrounded = same_values(in_double.problem(habits)->checks.front().reference);
          cell[1] = digits_text(verdict->measurement.rel_error, type);
          cell[2] = digits_text(measure(unrounded, verdict->actual).rel_error, type);
        }
        if (!result.reason.empty())
          notes +=
              fmt::format("{} {}: {}\n", rows[result.target + 1][0], result.type, result.reason);
        return true;
      });
  if (!end.bad_cases.empty()) throw InputError(end.bad_cases.front());
  report.problems.insert(report.problems.end(), end.lost_devices.begin(), end.lost_devices.end());
  say("\n{}\ndigits: correct decimal digits, against the exact result for the input as rounded to "
      "the type\n"
      "unrounded: the same, against the exact result for the input as it is in the file\n{}",
      aligned(rows, 1), notes);
  say("{}", remarks_text(report));
  options.reports.write(report);
  return report.exit_code();
}

}  // namespace vclcheck
