#include "harness/judging/saved_result.hpp"

#include <fmt/format.h>

#include "harness/judging/saved_digits.hpp"
#include "harness/targets/own/requests.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {
namespace {

/// With fewer, a text may as well have been typed, and is no evidence that a result is right.
constexpr int kFewestTellingDigits = 4;
/// Rounding is magnified so much that its effect stands out from the result's own error.
constexpr double kMagnification = 16;

/// How far the value that was computed may be from one in a file.
struct Leeway {
  std::optional<Digits> digits;
  std::optional<ScalarType> narrowed_to{};

  /// As for a product in f16, the last step may be off by one unit of the narrow type.
  [[nodiscard]] Wide around(const Wide& value) const {
    if (!isfinite(value)) return 0;
    return (digits ? rounding_in_text(static_cast<double>(value), *digits) : 0) +
           (narrowed_to ? ulp_at(value, format_of(*narrowed_to)) : Wide(0));
  }
};

/// Only zeros, or integers that are too short for %g to have rounded them, are what they say.
std::optional<Digits> digits_if_rounded(const Operand& text) {
  const int fewest = is_integer(text.values.type) ? 6 : 1;
  return text.digits && text.digits->significant >= fewest ? text.digits : std::nullopt;
}

/// An operand counts as exact, unless it was saved in the same format as the result.
bool is_rounded_like(const Operand& operand, const std::optional<Digits>& result) {
  if (!result || !operand.digits || is_integer(operand.values.type)) return false;
  const auto [significant, last_place] = *operand.digits;
  return significant >= kFewestTellingDigits && significant < 17 &&
         (significant >= result->significant || last_place == result->last_place);
}

/// Each value moves by its magnified leeway, in a random direction. Zeros and symmetry stay.
Operand shaken(Operand operand, const Leeway& leeway, const Hash& draw) {
  Array& values = operand.values;
  const std::size_t parts = components_in(values.type);
  const Extent extent = operand.extent();
  const bool has_squares = extent.cols > 1 && extent.rows % extent.cols == 0;
  for (std::size_t i = 0; i < values.components(); ++i) {
    const std::size_t e = i / parts;
    const std::size_t col = operand.pattern ? operand.pattern->columns[e] : e % extent.cols;
    std::size_t row = operand.pattern ? operand.pattern->row_of(e) : e / extent.cols;
    if (has_squares) row %= extent.cols;
    Random random(
        Hash(draw).add(std::min(row, col)).add(std::max(row, col)).add(i % parts).value());
    const Wide value = values[i];
    const double direction = value < 0 ? -random.sign() : random.sign();
    if (value != 0) values.set(i, value + direction * kMagnification * leeway.around(value));
  }
  return operand;
}

class SavedResult {
 public:
  SavedResult(const Case& c, PosedCase& posed, const Operand& result,
              std::optional<ScalarType> narrowed_to)
      : case_(c),
        posed_(posed),
        leeway_{digits_if_rounded(result), narrowed_to},
        saved_(own::output_values(
            result, is_complex(posed.type()) ? ScalarType::C64 : ScalarType::F64, posed.extent())) {
  }

  /// Nothing, unless the file's digits explain why `strict` failed.
  std::optional<Verdict> excused(const Verdict& strict) {
    if (!leeway_.digits && !leeway_.narrowed_to) return std::nullopt;
    std::optional<Verdict> verdict = at_its_best();
    if (!verdict || verdict->kind == Verdict::Kind::Fail) verdict = with_room_for_rounding(strict);
    if (!verdict || verdict->kind == Verdict::Kind::Fail) return std::nullopt;
    verdict->actual = strict.actual;
    verdict->measurement.rel_error = strict.measurement.rel_error;
    say_what_is_known(*verdict);
    return verdict;
  }

 private:
  [[nodiscard]] const Rule& rule() const { return posed_.problem().checks.front().rule; }

  /// With each value as near to the right one as the file allows.
  [[nodiscard]] std::optional<Verdict> at_its_best() const {
    const std::optional<WideMatrix> right = posed_.right_answer();
    if (!right) return std::nullopt;
    const bool is_exact =
        std::holds_alternative<Exact>(rule()) || std::holds_alternative<Bits>(rule());
    const Leeway leeway = is_exact ? Leeway{leeway_.digits} : leeway_;
    Array narrowed(leeway_.narrowed_to.value_or(ScalarType::F64), Extent::vector(1));
    Array best(posed_.type(), posed_.extent());
    for (std::size_t i = 0; i < best.components(); ++i) {
      const Wide& wanted = right->data()[i];
      const Wide value = saved_[i];
      const Wide room = leeway.around(value);
      narrowed.set(0, wanted);
      if (narrowed[0] == value && value != wanted) {
        best.set(i, wanted);
      } else {
        const bool may_move = isfinite(wanted) && room > 0 && value != wanted;
        best.set(i, may_move ? std::clamp<Wide>(wanted, value - room, value + room) : value);
      }
    }
    return posed_.verdict_on(std::move(best));
  }

  /// Rounding also spoils a residual or a product of factors, and rounded operands have another
  /// result. No bound on single values says by how much, so that is measured; the limit grows by
  /// twice the largest effect of several draws.
  std::optional<Verdict> with_room_for_rounding(const Verdict& strict) {
    const bool is_by_values = posed_.problem().checks.size() == 1 && posed_.right_answer() &&
                              !std::holds_alternative<Residual>(rule());
    if (!std::isfinite(strict.measurement.ratio) || (is_by_values && !with_shaken_operands({})))
      return std::nullopt;
    // The largest of many errors varies little.
    const std::uint64_t draws = saved_.components() < 1000 ? 12 : 2;
    double effect = 0;
    for (std::uint64_t draw = 0; draw < draws; ++draw) {
      const std::optional<Verdict> other = shaken_verdict(Hash().add(draw));
      if (other && other->check == strict.check && std::isfinite(other->measurement.ratio))
        effect = std::max(effect, other->measurement.ratio - strict.measurement.ratio);
    }
    const double limit = strict.measurement.limit + 2 * effect / kMagnification;
    if (strict.measurement.ratio > limit) return std::nullopt;
    posed_.set_limit(limit);
    return posed_.verdict_on(in_type(saved_, posed_.type()));
  }

  /// Nothing if all operands count as exact.
  [[nodiscard]] std::optional<Case> with_shaken_operands(Hash draw) const {
    std::optional<Case> changed;
    for (const auto& [name, source] : case_.sources) {
      const std::shared_ptr<const Operand> operand = std::get<Literal>(source).load();
      if (!is_rounded_like(*operand, leeway_.digits)) continue;
      if (!changed) changed = case_;
      std::get<Literal>(changed->sources.at(name)).load =
          Literal::holding(shaken(*operand, {operand->digits}, draw.add(name))).load;
    }
    return changed;
  }

  [[nodiscard]] std::optional<Verdict> shaken_verdict(const Hash& draw) const try {
    Array answer = in_type(shaken({saved_, std::nullopt}, leeway_, draw).values, posed_.type());
    const std::optional<Case> other = with_shaken_operands(draw);
    return other ? PosedCase(*other).verdict_on(std::move(answer))
                 : posed_.verdict_on(std::move(answer));
  } catch (const CaseError&) {  // Shaken, the operands no longer suit the operation.
    return std::nullopt;
  } catch (const Misfit&) {
    return std::nullopt;
  }

  void say_what_is_known(Verdict& verdict) const {
    std::string held = fmt::format("{} digits", leeway_.digits.value_or(Digits{}).significant);
    double digits = leeway_.digits ? leeway_.digits->significant : HUGE_VAL;
    if (digits < kFewestTellingDigits) verdict.kind = Verdict::Kind::Inconclusive;
    if (leeway_.narrowed_to) {
      const double narrow = (traits_of(*leeway_.narrowed_to).digits - 1) * std::log10(2.0);
      if (narrow < digits) held = fmt::format("digits of {}", name_of(*leeway_.narrowed_to));
      digits = std::min(digits, narrow);
    }
    verdict.digits = std::min(verdict.digits, digits);
    verdict.reason =
        verdict.kind == Verdict::Kind::Pass
            ? fmt::format("it is right as far as the file's {} show", held)
            : fmt::format("it may be right, but the file's {} are too few to tell", held);
  }

  const Case& case_;
  PosedCase& posed_;
  Leeway leeway_;
  Array saved_;  ///< In double, as the file has it.
};

}  // namespace

Verdict verdict_on_saved(const Case& checked_case, PosedCase& posed, const Operand& result,
                         std::optional<ScalarType> narrowed_to) {
  Verdict strict = posed.verdict_on(own::output_values(result, posed.type(), posed.extent()));
  if (strict.kind != Verdict::Kind::Fail || is_integer(posed.type())) return strict;
  return SavedResult(checked_case, posed, result, narrowed_to).excused(strict).value_or(strict);
}

}  // namespace vclcheck
