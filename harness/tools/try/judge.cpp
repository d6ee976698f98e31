// `judge`: a result that was computed elsewhere.

#include "harness/base/console.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/reports/summary.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/try/computed_type.hpp"
#include "harness/tools/try/digits_seen.hpp"
#include "harness/tools/try/saved_digits.hpp"
#include "harness/tools/try/saved_result.hpp"
#include "reference/cases/ambiguity.hpp"

namespace vclcheck {
namespace {

struct Judgement {
  ScalarType type;  ///< It may be narrower than the case's.
  NamedCase named;
  PosedCase posed;
  Verdict verdict{};
};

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

Case with_operands_rounded_to(ScalarType type, Case c) {
  for (auto& source : c.sources) {
    auto& literal = std::get<Literal>(source.second);
    Operand operand = *literal.load();
    if (is_complex(operand.values.type))
      throw CaseError(source.first, fmt::format("is complex, and does not fit {}", name_of(type)));
    literal.load =
        Literal::holding({in_type(operand.values, type), std::move(operand.pattern)}).load;
  }
  return c;
}

/// A formula's operand keeps its file's type where rounding it would change the question.
Case with_types_of_wider_files(ScalarType type, Case c) {
  for (const auto& [name, source] : c.sources) {
    if (!c.operation->formula || !is_short(type)) break;
    const std::shared_ptr<const Operand> operand = std::get<Literal>(source).load();
    const ScalarType own = operand->values.type;
    if (!is_complex(own) && !is_integer(own) && !may_be_of(*operand, type))
      c.parameters.values.emplace(contract::type_key(name), std::string(name_of(own)));
  }
  return c;
}

/// An operation that does not know f16 or bf16 is taken to compute in f32, and to round its result.
Judgement judged_in(ScalarType type, const FileCase& given, const Operand& result) {
  const bool by_float = is_short(type) && !contains(given.written().operation->types, type);
  const NamedCase named =
      by_float ? given.named(with_operands_rounded_to(type, given.written()), ScalarType::F32)
               : given.named(with_types_of_wider_files(type, given.written()), type);
  Judgement judgement{type, named, PosedCase(named.content)};
  std::optional<ScalarType> narrowed_to = by_float ? std::optional(type) : std::nullopt;
  const ScalarType stored = component_of(result.values.type);
  if (!is_integer(stored) &&
      traits_of(stored).digits < traits_of(narrowed_to.value_or(judgement.posed.type())).digits)
    narrowed_to = stored;
  judgement.verdict = verdict_on_saved(named.content, judgement.posed, result, narrowed_to);
  return judgement;
}

bool fails_in(ScalarType type, const FileCase& given, const Operand& result) try {
  return judged_in(type, given, result).verdict.kind == Verdict::Kind::Fail;
} catch (const CaseError&) {  // The operands do not fit the type.
  return true;
}

/// A result is called wrong only if it is so in every type that it may have been computed in.
Judgement judged_without_type(const FileCase& given, const Operand& result) {
  const std::vector<ScalarType> types = possible_types(given, result);
  Judgement judgement = judged_in(types.front(), given, result);
  for (std::size_t i = 1; i < types.size() && judgement.verdict.kind == Verdict::Kind::Fail; ++i) {
    if (fails_in(types[i], given, result)) continue;
    throw std::invalid_argument(
        fmt::format("is wrong if it was computed in {0}, but not if in {1}, and the files do not "
                    "tell; give --type {1} or --type {0}",
                    name_of(types.front()), name_of(types[i])));
  }
  return judgement;
}

Judgement judged(const JudgeOptions& options, const FileCase& given, const Literal& file) try {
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

void say_digits(const Judgement& judgement) {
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
  const Judgement judgement = judged(options, given, file);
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
