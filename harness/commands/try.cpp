// `try`: is float enough for this matrix?

#include "harness/commands/commands.hpp"
#include "harness/matrices/matrix_file.hpp"
#include "harness/output/summary.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/support/console.hpp"
#include "reference/algebra/conditioning.hpp"
#include "reference/operation.hpp"

namespace vclcheck {
namespace {

/// Binds the files to the first set of operand names that the operation takes.
Case case_from_files(const Options& options, ScalarType type) {
  const std::vector<std::string> known{"inverse", "solve", "gemm", "gemv"};
  if (!contains(known, options.op)) {
    throw InputError(
        fmt::format("try: unknown operation '{}'{}", options.op, suggestion(options.op, known)));
  }
  const std::size_t wanted = options.op == "inverse" ? 1 : 2;
  if (options.files.size() != wanted)
    throw InputError(
        fmt::format("try {} takes {} file{}", options.op, wanted, wanted == 1 ? "" : "s"));
  Case c;
  c.operation = &operations().at(options.op);
  c.type = type;
  c.sources["a"] = literal_from_file(options.files[0]);
  if (wanted == 2) {
    const Literal second = literal_from_file(options.files[1]);
    const bool is_vector =
        options.op == "solve" && std::min(second.extent.rows, second.extent.cols) == 1;
    c.sources[options.op == "gemv" ? "x" : (is_vector ? "y" : "b")] = second;
  }
  c = resolved(c);
  check_values(c);
  return c;
}

std::string digits_text(double rel_error, ScalarType type) {
  const double most = -std::log10(static_cast<double>(format_of(type).roundoff));
  return fmt::format("{:.1f}", rel_error < 1 ? std::min(-std::log10(rel_error), most) : 0.0);
}

void describe_matrix(const Case& in_double) {
  if (in_double.operation->name != "inverse" && in_double.operation->name != "solve") return;
  const Conditioning found = conditioning_of(make_inputs(in_double, 0).at("a").values);
  say("order {}, condition number {} (1-norm)\n", in_double.parameters.count("n"),
      std::isfinite(found.number) ? fmt::format("{:.3g}", found.number)
                                  : "infinite: the matrix is singular");
  if (!std::isfinite(found.number)) return;
  if (found.pivoting_note.empty()) {
    say("ViennaCL's own LU, which does not pivot, is safe for this matrix.\n");
  } else {
    say("Warning: {}. ViennaCL's own LU does not pivot; the figures below are with the rows "
        "reordered on the host.\n",
        found.pivoting_note);
  }
}

}  // namespace

ExitCode try_files(const Options& options) {
  const auto table =
      std::make_shared<const CaseTable>(CaseTable{{options.files.at(0), "try"}, options.op, 0, {}});
  std::vector<NamedCase> cases;
  for (const ScalarType type : {ScalarType::F64, ScalarType::F32}) {
    try {
      const Case c = case_from_files(options, type);
      cases.push_back({"try/" + options.op + "/" + parameter_id(c), c, table});
    } catch (const CaseError& error) {
      if (cases.empty()) throw InputError(options.files[0], 0, error.key + ": " + error.what());
      say("f32 is not enough: {}\n", error.what());
    }
  }
  describe_matrix(cases[0].content);
  Check unrounded = same_values(prepare(cases[0].content, 0).checks.front().reference);

  auto [plan, report] = plan_run(options, {std::move(cases), options.files, ""});
  std::vector<std::vector<std::string>> rows{
      {"device", "f32", "digits", "unrounded", "f64", "digits", "unrounded"}};
  for (const DeviceInfo& device : plan.devices)
    rows.push_back({device.id, "-", "-", "-", "-", "-", "-"});
  std::string notes;
  std::vector<Result>& results = report.results;
  const RunEnd end =
      run_plan(plan, [&](const PreparedCase& prepared, const Examination& examination) {
        const Result& result = results.emplace_back(examination.result);
        const ScalarType type = prepared.named().content.type;
        auto cell = rows[result.device + 1].begin() + (type == ScalarType::F32 ? 1 : 4);
        cell[0] = name_of(result.status);
        if (const std::optional<Verdict>& verdict = examination.attempt.verdict) {
          cell[1] = digits_text(verdict->measurement.rel_error, type);
          cell[2] = digits_text(measure(unrounded, verdict->actual).rel_error, type);
        }
        if (!result.reason.empty())
          notes +=
              fmt::format("{} {}: {}\n", rows[result.device + 1][0], result.type, result.reason);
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
