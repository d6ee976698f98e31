#include "reference/cases/placing.hpp"

#include "protocol/ops/common.hpp"

namespace vclcheck {
namespace placing {

enum class Views { Full, Range, Slice, Corner, Mixed, Scattered, Inputs };
constexpr auto names(Views /*any*/) {
  return contract::choices("full", "range", "slice", "corner", "mixed", "scattered", "inputs");
}

enum class Lead { Natural, Tight, Odd, Huge };
constexpr auto names(Lead /*any*/) {
  return contract::choices("natural", "tight", "odd", "huge");
}

enum class Direction { Forward, Backward, Mixed };
constexpr auto names(Direction /*any*/) {
  return contract::choices("forward", "backward", "mixed");
}

struct Settings {
  contract::Layout layout = contract::Layout::Row;
  Views views = Views::Full;
  Lead lead = Lead::Natural;
  Direction direction = Direction::Forward;
  bool fence = false;
  std::size_t batch = 1;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("layout", layout);
    visit("view", views);
    visit("lead", lead);
    visit("direction", direction);
    visit("fence", fence);
    visit("batch", batch);
  }
};

}  // namespace placing

const std::vector<Parameter>& common_parameters() {
  constexpr auto kPlacement = Parameter::Role::Placement;
  const auto size = [](const char* name, const char* help) {
    return Parameter::integer(name, help, std::nullopt, 0, kMaxElements).as(Parameter::Role::Size);
  };
  static const std::vector<Parameter> parameters{
      Parameter::choice<contract::Layout>("layout", "row- or column-major matrices").as(kPlacement),
      Parameter::choice<placing::Views>(
          "view",
          "how operands sit in their parents; corner is a range from "
          "(0, 0), and mixed differs by operand. scattered are slices in oblong parents, with no "
          "offset, stride or leading dimension twice. inputs is the same with a full result")
          .as(kPlacement),
      size("m", "rows; n if not given"),
      size("n", "columns, order or length"),
      size("k", "a third size; n if not given"),
      Parameter::choice<placing::Lead>("lead",
                                       "leading dimensions: as the library has them, with no "
                                       "padding, padded to an odd number, or so large, like the "
                                       "increments, that offsets pass 2^31")
          .as(kPlacement),
      Parameter::choice<placing::Direction>(
          "direction", "backward gives vectors a negative increment, and mixed every other one")
          .as(kPlacement),
      Parameter::flag("fence", "on the host, each operand ends at a page that cannot be read")
          .as(kPlacement),
      Parameter::integer(kPastBytes,
                         "for a user's kernel: rows of zeros go before the operands, so that the "
                         "largest lies past so many bytes of its buffer",
                         std::nullopt, 1, 1e12)
          .as(kPlacement),
      Parameter::integer(kCallers, "so many threads call the library at once", std::nullopt, 2, 64)
          .as(kPlacement),
      Parameter::integer(kThreads, "the library is told to use so many threads", std::nullopt, 1,
                         64)
          .as(kPlacement)};
  return parameters;
}

Wish wish_of(const Parameters& parameters, std::size_t ordinal) {
  using placing::Direction;
  const auto settings = contract::read<placing::Settings>(parameters);
  const bool scattered = settings.views >= placing::Views::Scattered;
  View view = scattered ? View::Slice : static_cast<View>(settings.views);
  if (settings.views == placing::Views::Mixed)
    view = std::array{View::Range, View::Slice, View::Full}.at(ordinal % 3);
  Wish wish{view,
            settings.layout == contract::Layout::Row,
            ordinal,
            settings.lead >= placing::Lead::Odd,
            settings.direction == Direction::Backward ||
                (settings.direction == Direction::Mixed && ordinal % 2 == 1),
            settings.fence,
            settings.batch};
  wish.scattered = scattered;
  wish.spread = settings.lead == placing::Lead::Huge;
  return wish;
}

Wish wish_for_output(const Parameters& parameters, Wish wish) {
  if (contract::read<placing::Settings>(parameters).views != placing::Views::Inputs) return wish;
  wish.view = View::Full;
  wish.scattered = false;
  return wish;
}

std::string lack_in_layout(const Parameters& parameters, const LayoutRules& rules) {
  const auto settings = contract::read<placing::Settings>(parameters);
  if (settings.lead != placing::Lead::Natural && rules.padding > 1)
    return "a chosen leading dimension";
  if (settings.lead == placing::Lead::Huge && !rules.spreads) return "a huge leading dimension";
  if (settings.direction != placing::Direction::Forward && !rules.backward_vectors)
    return "negative increments";
  if (parameters.has(kPastBytes)) return "zeros before the operands";
  return settings.fence && !rules.fences ? "operands that end at a protected page" : "";
}

std::string lack_in_calling(const Parameters& parameters, const Library& library) {
  if (parameters.has(kCallers) && !library.takes_callers) return "several callers at once";
  return parameters.has(kThreads) && !library.takes_threads ? "a chosen number of threads" : "";
}

}  // namespace vclcheck
