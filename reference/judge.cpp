#include "reference/judge.hpp"

#include <fmt/format.h>

#include "reference/layout.hpp"

namespace vclcheck {
namespace {

std::string value_text(const Wide& value, ScalarType type) {
  if (is_integer(type) && abs(value) < 9.2e18 && value == trunc(value)) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  const bool single = component_of(type) == ScalarType::F32;
  return single ? fmt::format("{:.9g}", static_cast<double>(value))
                : fmt::format("{}", static_cast<double>(value));
}

std::string component_name(const Check& check, const Array& actual, std::size_t component) {
  const std::size_t element = component / components_in(actual.type);
  if (check.locate) return check.locate(element);
  const std::size_t cols = actual.extent.cols;
  const char* part = component % 2 == 0 ? ".re" : ".im";
  return fmt::format("{}[{}]{}", check.name,
                     actual.extent.is_matrix ? fmt::format("{}, {}", element / cols, element % cols)
                                             : std::to_string(element),
                     is_complex(actual.type) ? part : "");
}

std::string describe_failure(const Check& check, const Array& actual, const Measurement& m,
                             const char* against, const std::optional<Tolerance>& tolerance) {
  std::string measure_name = check.unit || m.limit > 0 ? "ratio" : "differing elements";
  if (tolerance) measure_name = "error by tolerance." + tolerance->measure;
  return fmt::format(
      "{} is {}, but {} {}; rel_error {:.3g}, {} {:.3g} > limit {:.3g}",
      component_name(check, actual, m.worst), value_text(actual[m.worst], actual.type), against,
      value_text(m.expected, actual.type), m.rel_error, measure_name, m.ratio, m.limit);
}

/// Takes the outputs out of the response, and says what else in it is not as it was sent.
std::string unpack(const Problem& problem, Response& response, Outputs& outputs) {
  const std::vector<Buffer>& sent = problem.request.buffers;
  if (response.buffers.size() < sent.size()) throw MalformedOutput("operands are missing");
  std::string damage;
  for (std::size_t i = 0; i < response.buffers.size(); ++i) {
    Buffer returned = std::move(response.buffers[i]);
    if (i >= sent.size()) {
      outputs.emplace(returned.name, extract(returned));
      continue;
    }
    if (returned.bytes.size() != sent[i].bytes.size())
      throw MalformedOutput("a buffer changed its size");
    returned.type = sent[i].type;
    returned.placement = sent[i].placement;
    const bool writable = problem.writable.count(sent[i].name) != 0;
    if (writable) outputs.emplace(sent[i].name, extract(returned));
    if (damage.empty()) damage = find_damage(sent[i], returned, writable);
  }
  for (const Snapshot& snapshot : response.snapshots) {
    if (damage.empty() && snapshot.before != snapshot.after) {
      damage = fmt::format("the input {} was changed", snapshot.name);
    }
  }
  return damage;
}

Wide underflow_error(ScalarType type, const DeviceInfo& device) {
  const Format format = format_of(type);
  const bool flushes = component_of(type) == ScalarType::F32 && !device.f32_denormals;
  return flushes ? format.smallest_normal : format.smallest;
}

Verdict judge_check(const Problem& problem, const Check& check, const Outputs& outputs,
                    const DeviceInfo& device) {
  const bool is_first = &check == &problem.checks.front();
  const std::optional<Tolerance> tolerance = is_first ? problem.tolerance : std::nullopt;
  Verdict verdict;
  verdict.actual = check.derive ? check.derive(outputs) : outputs.at(check.name);
  const Array& actual = verdict.actual;
  const Wide underflow = underflow_error(actual.type, device);
  const auto fail = [&](const Measurement& m, const WideMatrix& wanted, const char* against) {
    verdict.kind = Verdict::Kind::Fail;
    verdict.measurement = m;
    verdict.reason = describe_failure(check, actual, m, against, tolerance);
    verdict.expected = check.bits && &wanted == &check.reference
                           ? *check.bits
                           : rounded(wanted, actual.type, actual.extent);
  };

  verdict.measurement = measure(check, actual, underflow, tolerance);
  const bool waived = !check.inconclusive.empty() && !tolerance;
  if (!waived && !verdict.measurement.passed()) {
    fail(verdict.measurement, check.reference, "the reference has");
    if (!check.inconclusive.empty()) verdict.reason += "; " + check.inconclusive;
    return verdict;
  }
  if (waived) {
    verdict.kind = Verdict::Kind::Inconclusive;
    verdict.reason = check.inconclusive;
  }
  if (is_first && problem.expect) {
    const Measurement given = measure_against(*problem.expect, check, actual, underflow, tolerance);
    if (!given.passed()) {
      fail(given, *problem.expect, "`expect` says");
      verdict.reason += waived ? "; " + check.inconclusive
                               : "; the device agrees with the reference, so check `expect`, or "
                                 "give a `tolerance` for its digits";
    }
  }
  return verdict;
}

Verdict judge_outputs(const Problem& problem, const Outputs& outputs, const DeviceInfo& device) {
  std::optional<Verdict> overall;
  for (const Check& check : problem.checks) {
    Verdict verdict = judge_check(problem, check, outputs, device);
    if (verdict.kind == Verdict::Kind::Fail) return verdict;
    if (!overall) {
      overall = std::move(verdict);
    } else if (verdict.kind == Verdict::Kind::Inconclusive) {
      overall->kind = verdict.kind;
      overall->reason = verdict.reason;
    }
  }
  return std::move(overall.value());
}

void append_reason(Verdict& verdict, const std::string& text) {
  if (!text.empty()) verdict.reason += (verdict.reason.empty() ? "" : "; ") + text;
}

}  // namespace

Verdict judge(const Problem& problem, Response response, const DeviceInfo& device,
              const Problem* flushed) {
  Verdict verdict;
  std::string damage;
  try {
    Outputs outputs;
    damage = unpack(problem, response, outputs);
    verdict = judge_outputs(problem, outputs, device);
    if (verdict.kind == Verdict::Kind::Fail && flushed != nullptr) {
      Verdict second = judge_outputs(*flushed, outputs, device);
      if (second.kind != Verdict::Kind::Fail) verdict = std::move(second);
    }
  } catch (const MalformedOutput& error) {
    verdict.kind = Verdict::Kind::Fail;
    verdict.reason = std::string("the result is malformed: ") + error.what();
    verdict.measurement.ratio = verdict.measurement.rel_error =
        std::numeric_limits<double>::infinity();
  }
  if (!damage.empty()) {
    if (verdict.kind != Verdict::Kind::Fail) {
      verdict.reason.clear();
      verdict.expected =
          rounded(problem.checks.front().reference, verdict.actual.type, verdict.actual.extent);
    }
    verdict.kind = Verdict::Kind::Fail;
    append_reason(verdict, damage);
  }
  append_reason(verdict, problem.note);
  return verdict;
}

Problem canary(bool exact) {
  const Extent extent = Extent::vector(3);
  const Array right = array_of<float>(ScalarType::F32, extent, {-1, -1.5F, -3});
  const Array wrong = array_of<float>(ScalarType::F32, extent, {-1, -1.500004F, -3});
  const Placement placement = place(extent, View::Full, true, 0);
  Problem problem;
  problem.request = {
      "roundtrip",
      ScalarType::F32,
      {},
      {embed("x", wrong, placement),
       embed("result", poisoned(ScalarType::F32, extent, Poison::NotANumber), placement)},
      0};
  problem.writable = {"result"};
  problem.checks.push_back(exact ? same_bits(right)
                                 : within_roundoffs(widened(right), ScalarType::F32, 16));
  return problem;
}

}  // namespace vclcheck
