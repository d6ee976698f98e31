// `judge`: a result that was computed elsewhere.

#include "harness/base/console.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/judging/computed_type.hpp"
#include "harness/judging/typed_verdict.hpp"
#include "harness/reports/summary.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/try/digits_seen.hpp"
#include "reference/cases/ambiguity.hpp"

namespace vclcheck {
namespace {

/// Of an ambiguous file, the reading with the result's size. A factor has that of its matrix.
std::shared_ptr<const Operand> result_in(const Literal& file, const FileCase& given) {
  if (!file.ambiguity) return file.load();
  const Case c = given.named(given.written(), widest_type(given)).content;
  const std::optional<Shape> shape = c.operation->signature(c).result;
  try {
    return settled_result("", file, shape ? shape->extent(c.parameters) : given.first().extent)
        .load();
  } catch (const CaseError& error) {
    throw InputError(fmt::format("judge: --result: {}", error.what()));
  }
}

bool fails_in(ScalarType type, const FileCase& given, const Operand& result) try {
  return judged_in(type, given, result).verdict.kind == Verdict::Kind::Fail;
} catch (const CaseError&) {  // The operands do not fit the type.
  return true;
}

/// A result is called wrong only if it is so in every type that it may have been computed in.
TypedVerdict judged_without_type(const FileCase& given, const Operand& result) {
  const std::vector<ScalarType> types = possible_types(given, result);
  TypedVerdict judgement = judged_in(types.front(), given, result);
  for (std::size_t i = 1; i < types.size() && judgement.verdict.kind == Verdict::Kind::Fail; ++i) {
    if (fails_in(types[i], given, result)) continue;
    throw std::invalid_argument(
        fmt::format("is wrong if it was computed in {0}, but not if in {1}, and the files do not "
                    "tell; give --type {1} or --type {0}",
                    name_of(types.front()), name_of(types[i])));
  }
  return judgement;
}

TypedVerdict judged(const JudgeOptions& options, const FileCase& given, const Literal& file) try {
  const std::shared_ptr<const Operand> result = result_in(file, given);
  return options.type.empty() ? judged_without_type(given, *result)
                              : judged_in(type_named(options.type), given, *result);
} catch (const CaseError& error) {
  given.refuse(error);
} catch (const std::invalid_argument& error) {
  throw InputError(file.origin, 0, error.what());
} catch (const Misfit& misfit) {
  throw InputError(
      fmt::format("judge: cannot judge {} {}; describe the code as a [[program]] in a library file",
                  options.given.op, misfit.what()));
}

void say_digits(const TypedVerdict& judgement) {
  const Case& c = judgement.named.content;
  const Verdict& verdict = judgement.verdict;
  if (!c.operation->signature(c).result) return;
  const Check& check = judgement.posed.problem().checks.front();
  const auto worst = std::holds_alternative<Bits>(check.rule)
                         ? worst_element_of(c, reference_of(check), verdict.actual)
                         : worst_element_of(c, check.reference, verdict.actual);
  if (!worst) return;
  say("  correct digits: {:.1f} of the largest element, and {:.1f} of the worst, {}, against {}\n",
      correct_digits(verdict.measurement.rel_error, judgement.type),
      correct_digits(worst->rel_error, judgement.type), place_text(*worst, c), scale_text(*worst));
}

TestedTarget file_as_target(const std::string& file) {
  TestedTarget target{any_device(), host_name(), "judge"};
  DeviceInfo& device = target.device;
  device.id = "result-file";
  device.backend = "file";
  device.name = file;
  device.vendor = device.driver = "unknown";
  return target;
}

}  // namespace

ExitCode judge_result(const JudgeOptions& options) {
  const FileCase given("judge", options.given);
  const Literal file = literal_from_file(MatrixFile::from_argument(options.result));
  std::vector<std::filesystem::path> inputs = given.paths();
  inputs.emplace_back(file.origin);
  options.reports.check_writable(inputs);

  Report report;
  report.runs.push_back(Run::begin(1));
  report.runs[0].shard = "1/1";
  report.targets.push_back(file_as_target(file.origin));
  const TypedVerdict judgement = judged(options, given, file);
  const Verdict& verdict = judgement.verdict;
  Result& result = report.results.emplace_back(
      result_of(PreparedCase(judgement.named, 1), judgement.posed.problem(), verdict));
  result.type = name_of(judgement.type);

  say("{}: {}, as {} in {}\n", name_of(result.status), file.origin, result.op, result.type);
  if (!result.reason.empty()) say("  {}\n", result.reason);
  if (verdict.kind == Verdict::Kind::Pass)
    say("  rel_error {:.3g}, ratio {:.3g} <= limit {:.3g}\n", *result.accuracy.rel_error,
        *result.accuracy.ratio, *result.accuracy.limit);
  say_digits(judgement);
  if (verdict.flaw == Verdict::Flaw::Inaccurate && options.type.empty() &&
      judgement.type == ScalarType::F64)
    say("  if it was computed in float, give --type f32\n");
  say("{}", remarks_text(report));
  options.reports.write(report);
  return report.exit_code();
}

}  // namespace vclcheck
