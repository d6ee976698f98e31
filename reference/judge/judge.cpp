#include "reference/judge/judge.hpp"

#include <fmt/format.h>

#include "protocol/ops/moves.hpp"

namespace vclcheck {
namespace {

constexpr const char* kNoInfinities = "the device has no infinities and NaN in this type";

std::string value_text(const Wide& value, ScalarType type) {
  if (is_integer(type) && abs(value) < 9.2e18 && value == trunc(value)) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  const bool single = component_of(type) == ScalarType::F32 || is_short(type);
  return single ? fmt::format("{:.9g}", static_cast<double>(value))
                : fmt::format("{}", static_cast<double>(value));
}

std::string component_name(const Check& check, const Array& actual, std::size_t component) {
  const std::size_t element = component / components_in(actual.type);
  if (check.locate) return check.locate(element);
  const std::size_t cols = actual.extent.cols;
  std::string index = std::to_string(actual.extent.is_matrix ? element % cols : element);
  std::size_t rest = element / cols;
  Leading axes = matrices_in(check.leading) > 1 ? check.leading : Leading();
  if (actual.extent.is_matrix) axes.push_back(actual.extent.rows / matrices_in(axes));
  for (auto size = axes.rbegin(); size != axes.rend(); rest /= *size++)
    index = fmt::format("{}, {}", rest % *size, index);
  const char* part = component % 2 == 0 ? ".re" : ".im";
  return fmt::format("{}[{}]{}", check.name, index, is_complex(actual.type) ? part : "");
}

std::string describe_failure(const Check& check, const Array& actual, const Measurement& m,
                             const char* against, const std::optional<Tolerance>& tolerance) {
  std::string measure_name =
      m.limit > 0 || std::holds_alternative<Ulps>(check.rule) ? "ratio" : "differing elements";
  if (tolerance) measure_name = "error by tolerance." + tolerance->measure;
  return fmt::format(
      "{} is {}, but {} {}; rel_error {:.3g}, {} {:.3g} > limit {:.3g}",
      component_name(check, actual, m.worst), value_text(actual[m.worst], actual.type), against,
      value_text(m.expected, actual.type), m.rel_error, measure_name, m.ratio, m.limit);
}

bool writes(const Problem& problem, const std::string& role) {
  return std::any_of(problem.parcels.begin(), problem.parcels.end(),
                     [&](const Parcel& parcel) { return parcel.writable && parcel.role == role; });
}

/// Takes the outputs out of the response, and says what else in it is not as it was sent.
std::string unpack(const Problem& problem, const Request& request, Response& response,
                   Outputs& outputs) {
  const std::vector<Buffer>& sent = request.buffers;
  if (response.buffers.size() < sent.size()) throw MalformedOutput("operands are missing");
  std::vector<std::string> damages(sent.size());
  // Inputs go first, which frees their memory.
  for (const bool takes_outputs : {false, true}) {
    for (std::size_t i = 0; i < sent.size(); ++i) {
      if (writes(problem, sent[i].name) != takes_outputs) continue;
      Buffer returned{sent[i].name, sent[i].type, sent[i].placement,
                      std::move(response.buffers[i].bytes)};
      if (returned.size() != sent[i].size()) throw MalformedOutput("a buffer changed its size");
      damages[i] =
          find_damage(sent[i], returned.bytes, takes_outputs || is_scratch(request, sent[i]));
      if (takes_outputs) outputs.emplace(sent[i].name, extract(std::move(returned)));
    }
  }
  for (std::size_t i = sent.size(); i < response.buffers.size(); ++i)
    outputs.emplace(response.buffers[i].name, extract(response.buffers[i]));
  std::string damage;
  for (const std::string& text : damages) {
    if (damage.empty()) damage = text;
  }
  for (const Snapshot& snapshot : response.snapshots) {
    if (damage.empty() && snapshot.before != snapshot.after) {
      damage = fmt::format("the input {} was changed", snapshot.name);
    }
  }
  return damage;
}

/// Whether an output still holds its poison, or all of them their old values.
bool is_unwritten(const Problem& problem, const Request& sent, const Outputs& outputs) {
  bool any_changed = false;
  bool any_unchanged = false;
  for (const Parcel& parcel : problem.parcels) {
    const auto buffer = std::find_if(sent.buffers.begin(), sent.buffers.end(),
                                     [&](const Buffer& b) { return b.name == parcel.role; });
    if (!parcel.writable || parcel.extent.count() == 0 || buffer == sent.buffers.end()) continue;
    const Array before =
        extract(Buffer{buffer->name, buffer->type, buffer->placement, *buffer->content()});
    const bool is_unchanged = before.bytes == outputs.at(parcel.role).bytes;
    if (is_unchanged && !parcel.values) return true;
    (is_unchanged ? any_unchanged : any_changed) = true;
  }
  return any_unchanged && !any_changed;
}

void append_reason(Verdict& verdict, const std::string& text) {
  if (!text.empty() && verdict.reason.find(text) == std::string::npos)
    verdict.reason += (verdict.reason.empty() ? "" : "; ") + text;
}

double digits_of(const Measurement& m, ScalarType type) {
  if (m.admitted == 0) return HUGE_VAL;
  const auto least = static_cast<double>(format_of(type).roundoff);
  return m.admitted < 1 ? -std::log10(std::max(m.admitted, least)) : 0;
}

Verdict::Flaw flaw_of(const Measurement& m) {
  if (!std::isfinite(m.rel_error)) return Verdict::Flaw::NotFinite;
  return m.rel_error < 1e-2 ? Verdict::Flaw::Inaccurate : Verdict::Flaw::WrongValue;
}

/// Judges one check of a problem.
class CheckJudge {
 public:
  CheckJudge(const Problem& problem, const Check& check, const Array& actual,
             const DeviceInfo& device)
      : problem_(problem),
        check_(check),
        actual_(actual),
        tolerance_(tolerance_for(check, problem.tolerance)) {
    verdict_.check = check.name;
    type_ = check.derived_from.value_or(actual.type);
    arithmetic_ = arithmetic_of(device, type_);
    no_bound_ = check.inconclusive;
    if (problem.has_non_finite_inputs && !std::holds_alternative<Bits>(check.rule) &&
        arithmetic_of(device, problem.call.type).lacks_infinities) {
      no_bound_ = kNoInfinities;
    }
  }

  /// `expect` may be null.
  Verdict run(const WideMatrix* expect) && {
    hold_against_reference();
    if (verdict_.kind != Verdict::Kind::Fail && expect != nullptr) hold_against_expect(*expect);
    return std::move(verdict_);
  }

 private:
  void hold_against_reference() {
    const Measurement m = measure(check_, actual_, arithmetic_, tolerance_);
    verdict_.measurement = m;
    const bool own_unit = tolerance_ && tolerance_->measure != "ratio";
    std::string doubt = problem_.vacuous;
    if (doubt.empty() && !own_unit) doubt = no_bound_.empty() ? check_.doubt : no_bound_;
    verdict_.digits = doubt.empty() ? digits_of(m, type_) : 0;
    if (!m.passed() && (no_bound_.empty() || tolerance_)) {
      fail(m, check_.reference, "the reference has", flaw_of(m));
      if (problem_.tolerance && !tolerance_ && !check_.is_status)
        append_reason(verdict_, "tolerance.ratio does not apply to an exact check");
      append_reason(verdict_, m.pattern);
      append_reason(verdict_, check_.on_failure);
      append_reason(verdict_, no_bound_);
    } else if (verdict_.digits < 1) {
      verdict_.kind = Verdict::Kind::Inconclusive;
      verdict_.reason = doubt.empty() ? why_no_digit() : doubt;
    } else if (!own_unit) {
      verdict_.reason = check_.why_waived;
    }
  }

  [[nodiscard]] std::string why_no_digit() const {
    if (tolerance_) return "the tolerance guarantees less than one digit";
    if (arithmetic_.lacks_infinities && std::isinf(verdict_.measurement.admitted))
      return kNoInfinities;
    const Format format = format_of(type_);
    const bool tiny = largest_finite(check_.reference) < format.smallest_normal / format.roundoff;
    return fmt::format("{} in {} leaves less than one digit that the bound can guarantee",
                       tiny ? "underflow" : "rounding", name_of(type_));
  }

  void hold_against_expect(const WideMatrix& expect) {
    const bool conclusive = verdict_.kind == Verdict::Kind::Pass;
    const Measurement given =
        measure_against(expect, conclusive ? Reading::WithinTheBound : Reading::AtItsWord, check_,
                        verdict_.measurement.limit, actual_, arithmetic_, tolerance_);
    if (given.passed()) return;
    const std::string doubt = verdict_.reason;
    fail(given, expect, "`expect` says", Verdict::Flaw::Unexpected);
    append_reason(verdict_, conclusive ? "the device agrees with the reference, so check `expect`, "
                                         "or give a `tolerance` for its digits"
                                       : doubt);
  }

  void fail(const Measurement& m, const WideMatrix& wanted, const char* against,
            Verdict::Flaw flaw) {
    const auto* bits = std::get_if<Bits>(&check_.rule);
    verdict_.kind = Verdict::Kind::Fail;
    verdict_.flaw = flaw;
    verdict_.first_failed = check_.name;
    verdict_.measurement = m;
    verdict_.reason = describe_failure(check_, actual_, m, against, tolerance_);
    verdict_.expected = bits != nullptr && &wanted == &check_.reference
                            ? *bits->expected
                            : rounded(wanted, actual_.type, actual_.extent);
  }

  const Problem& problem_;
  const Check& check_;
  const Array& actual_;
  std::optional<Tolerance> tolerance_;
  ScalarType type_;
  Arithmetic arithmetic_;
  std::string no_bound_;  ///< Why the rule does not hold, if it does not.
  Verdict verdict_;
};

double share_of_limit(const Measurement& m) {
  return m.ratio > 0 ? m.ratio / m.limit : 0;
}

Verdict judge_check(const Problem& problem, const Check& check, const Array& actual,
                    const DeviceInfo& device) {
  const WideMatrix* expect =
      problem.expect && &check == &problem.checks.front() ? &*problem.expect : nullptr;
  const auto* bits = std::get_if<Bits>(&check.rule);
  if (bits == nullptr) return CheckJudge(problem, check, actual, device).run(expect);
  const bool has_more_to_say = expect != nullptr || problem.tolerance || !problem.vacuous.empty() ||
                               !check.inconclusive.empty() || !check.waived.empty();
  const Bytes& expected = bits->expected->bytes;
  if (!has_more_to_say && !expected.empty() && expected.size() == actual.bytes.size() &&
      std::memcmp(expected.data(), actual.bytes.data(), expected.size()) == 0) {
    Verdict identical;
    identical.check = check.name;
    identical.digits = HUGE_VAL;
    return identical;
  }
  Check with_reference = check;
  with_reference.reference = reference_of(check);
  return CheckJudge(problem, with_reference, actual, device).run(expect);
}

/// Outputs may be large, so a verdict gets its `actual` from them only at the end.
struct OpenVerdict {
  Verdict verdict;
  std::string output;  ///< Empty if `actual` was derived, and is there already.
};

OpenVerdict open_verdict(const Problem& problem, const Check& check, const Outputs& outputs,
                         const DeviceInfo& device) {
  if (!check.derive)
    return {judge_check(problem, check, outputs.at(check.name), device), check.name};
  Array derived = check.derive(outputs);
  Verdict verdict = judge_check(problem, check, derived, device);
  verdict.actual = std::move(derived);
  return {std::move(verdict), ""};
}

/// The worst of each figure, over all checks.
OpenVerdict judge_outputs(const Problem& problem, const Outputs& outputs,
                          const DeviceInfo& device) {
  auto [overall, output] = open_verdict(problem, problem.checks.front(), outputs, device);
  for (auto check = problem.checks.begin() + 1; check != problem.checks.end(); ++check) {
    // A user's code need not report on its computation, and is then sent no buffer for that.
    if (check->is_status && writes(problem, check->name) && outputs.count(check->name) == 0)
      continue;
    auto [next, next_output] = open_verdict(problem, *check, outputs, device);
    const double digits = std::min(overall.digits, next.digits);
    const double rel_error = std::max(overall.measurement.rel_error, next.measurement.rel_error);
    const bool closer = share_of_limit(next.measurement) > share_of_limit(overall.measurement);
    if (next.kind == Verdict::Kind::Fail) {
      if (overall.kind == Verdict::Kind::Fail) next.first_failed = overall.first_failed;
      if (overall.kind != Verdict::Kind::Fail || closer) {
        overall = std::move(next);
        output = next_output;
      }
    } else if (overall.kind != Verdict::Kind::Fail) {
      if (next.kind == Verdict::Kind::Inconclusive) overall.kind = next.kind;
      append_reason(overall, next.reason);
      if (closer) {
        overall.measurement = next.measurement;
        overall.check = next.check;
      }
    }
    overall.digits = digits;
    overall.measurement.rel_error = rel_error;
  }
  return {std::move(overall), output};
}

Verdict malformed(const MalformedOutput& error) {
  Verdict verdict;
  verdict.kind = Verdict::Kind::Fail;
  verdict.flaw = Verdict::Flaw::Malformed;
  verdict.reason = std::string("the result is malformed: ") + error.what();
  verdict.measurement.ratio = verdict.measurement.rel_error =
      std::numeric_limits<double>::infinity();
  return verdict;
}

/// `sent` may be null.
Verdict verdict_on(const Problem& problem, Outputs outputs, const DeviceInfo& device,
                   const Problem* flushed, const Request* sent) try {
  for (const Parcel& parcel : problem.parcels) {
    const auto given = outputs.find(parcel.role);
    if (sent != nullptr || !parcel.writable) continue;
    if (given == outputs.end()) throw MalformedOutput(parcel.role + " is missing");
    Array& values = given->second;
    if (values.type != parcel.type || values.extent.count() != parcel.extent.count())
      throw MalformedOutput(fmt::format("{} must be {} in {}", parcel.role, parcel.extent.text(),
                                        name_of(parcel.type)));
    values.extent = parcel.extent;
  }
  OpenVerdict open = judge_outputs(problem, outputs, device);
  if (open.verdict.kind == Verdict::Kind::Fail && flushed != nullptr) {
    OpenVerdict second = judge_outputs(*flushed, outputs, device);
    if (second.verdict.kind != Verdict::Kind::Fail) open = std::move(second);
  }
  Verdict verdict = std::move(open.verdict);
  if (sent != nullptr && verdict.kind == Verdict::Kind::Fail &&
      verdict.flaw != Verdict::Flaw::Unexpected && is_unwritten(problem, *sent, outputs)) {
    verdict.flaw = Verdict::Flaw::Unwritten;
    append_reason(verdict, "the result was never written");
  }
  if (!open.output.empty()) verdict.actual = std::move(outputs.at(open.output));
  return verdict;
} catch (const MalformedOutput& error) {
  return malformed(error);
}

/// Takes the response's buffers.
Verdict verdict_on_response(const Problem& problem, const Request& sent, Response& response,
                            const DeviceInfo& device, const Problem* flushed) {
  Verdict verdict;
  std::string damage;
  try {
    Outputs outputs;
    damage = unpack(problem, sent, response, outputs);
    verdict = verdict_on(problem, std::move(outputs), device, flushed, &sent);
  } catch (const MalformedOutput& error) {
    verdict = malformed(error);
  }
  if (!damage.empty()) {
    if (verdict.kind != Verdict::Kind::Fail) {
      verdict.reason.clear();
      verdict.expected =
          rounded(reference_of(problem.checks.front()), verdict.actual.type, verdict.actual.extent);
    }
    verdict.kind = Verdict::Kind::Fail;
    verdict.flaw = Verdict::Flaw::Damage;
    append_reason(verdict, damage);
  }
  append_reason(verdict, problem.note);
  return verdict;
}

}  // namespace

bool is_scratch(const Request& request, const Buffer& buffer) {
  if (!request.kernel) return false;
  const std::vector<std::string>& names = request.kernel->scratch;
  return std::find(names.begin(), names.end(), buffer.name) != names.end();
}

DeviceInfo any_device() {
  DeviceInfo device;
  device.fp64 = true;
  return device;
}

Verdict judge(const Problem& problem, Outputs outputs, const DeviceInfo& device,
              const Problem* flushed) {
  Verdict verdict = verdict_on(problem, std::move(outputs), device, flushed, nullptr);
  append_reason(verdict, problem.note);
  return verdict;
}

Verdict judge(const Problem& problem, const Request& sent, Response response,
              const DeviceInfo& device, const Problem* flushed) {
  Verdict verdict = verdict_on_response(problem, sent, response, device, flushed);
  for (std::vector<Buffer>& answer : response.other_answers) {
    if (verdict.kind == Verdict::Kind::Fail) break;
    response.buffers = std::move(answer);
    Verdict other = verdict_on_response(problem, sent, response, device, flushed);
    if (other.kind == Verdict::Kind::Fail)
      append_reason(other, "the same call is right while no other thread calls");
    if (other.kind == Verdict::Kind::Fail ||
        share_of_limit(other.measurement) > share_of_limit(verdict.measurement))
      verdict = std::move(other);
  }
  return verdict;
}

Problem canary(bool exact) {
  const Extent extent = Extent::vector(3);
  const Array right = array_of<float>(ScalarType::F32, extent, {-1, -1.5F, -3});
  const Array wrong = array_of<float>(ScalarType::F32, extent, {-1, -1.500004F, -3});
  Problem problem;
  problem.call = {contract::Roundtrip::kName, ScalarType::F32, {}};
  problem.parcels = {
      {contract::kX, ScalarType::F32, extent, std::make_shared<const Array>(wrong), {}},
      {contract::kResult, ScalarType::F32, extent, nullptr, {}, true}};
  problem.checks.push_back(
      exact ? same_bits(right) : within_roundoffs(widened(right), ScalarType::F32, Limit::of(16)));
  return problem;
}

}  // namespace vclcheck
