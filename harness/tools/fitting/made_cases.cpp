#include "harness/tools/fitting/made_cases.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "harness/base/text.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/targets/nearest_case.hpp"
#include "harness/tools/hunt/drawing.hpp"
#include "reference/formula/definition.hpp"

namespace vclcheck {
namespace {

using Sizes = std::map<std::string, std::int64_t>;

/// Its values suit any size, and a stray element shows among them.
bool is_plain(const Case& c) {
  const auto has_plain_values = [](const auto& source) {
    static const std::vector<std::string> plain{"uniform", "normal",        "sparse",    "general",
                                                "spd",     "diag_dominant", "triangular"};
    const auto* generated = std::get_if<Generated>(&source.second);
    return generated != nullptr && contains(plain, generated->generator);
  };
  return !c.expect && !c.tolerance &&
         std::all_of(c.sources.begin(), c.sources.end(), has_plain_values);
}

/// What a case sets apart from its sizes.
std::size_t fuss_of(Case c) {
  for (const std::string& name : size_names(c)) c.parameters.values[name] = std::int64_t{1};
  return parameter_id(c).size();
}

void set_all(Sizes& sizes, std::int64_t size) {
  for (auto& each : sizes) {
    if (each.first != "batch") each.second = size;
  }
}

/// For one operation of one binding.
class CaseMaker {
 public:
  CaseMaker(const Binding& binding, const Operation& operation, const CaseFile& file,
            std::vector<NamedCase>& cases, std::unordered_set<std::string>& ids)
      : binding_(binding),
        operation_(operation),
        file_(file),
        cases_(cases),
        ids_(ids),
        name_(operation.name) {
    if (operation.formula && operation.name == formula::kInline)
      name_ += fmt::format("{:04x}", Hash().add(operation.formula->text).value() % 0x10000);
  }

  void make() {
    const std::vector<Domain> domains = binding_.domains(operation_);
    const bool is_unknown =
        fitting_cases().empty() || (operation_.formula && operations().count(operation_.name) == 0);
    if (is_unknown) draw();
    const std::vector<Case> fitting = fitting_cases();
    for (const Domain& domain : domains) {
      for (const ScalarType type : domain.types) {
        const std::optional<Case> model = plainest(fitting, domain, type);
        if (!model) continue;
        add_tiles(*model, domain);
        if (is_unknown) add_long_sides(*model);
        if (is_unknown && operation_.formula) add_kinds_of_values(*model);
        if (type == domain.types.front() && binding_.route(*model).is_kernel) add_huge(*model);
      }
    }
  }

 private:
  [[nodiscard]] std::vector<Case> fitting_cases() const {
    std::vector<Case> fitting;
    for (const NamedCase& named : cases_) {
      const Operation& other = *named.content.operation;
      const bool is_alike =
          &other == &operation_ || (other.formula && operation_.formula &&
                                    other.formula->computes_like(*operation_.formula));
      if (is_alike && binding_.route(named.content).layout) fitting.push_back(named.content);
    }
    return fitting;
  }

  static std::optional<Case> plainest(const std::vector<Case>& cases, const Domain& domain,
                                      ScalarType type) {
    std::optional<Case> best;
    for (const Case& c : cases) {
      if (c.type == type && is_plain(c) && breach_of(domain.conditions, c.parameters).empty() &&
          (!best || fuss_of(c) < fuss_of(*best)))
        best = c;
    }
    return best;
  }

  void add(const std::string& kind, const Case& c) {
    CaseTable table{file_, name_ + "-" + kind, 1, {kMadeCases}};
    table.is_drawn = true;
    if (kind == kHugeLabel) table.labels.insert(kHugeLabel);
    std::string id = fmt::format("{}/{}/{}", file_.id, id_part(table.name), parameter_id(c));
    if (ids_.insert(id).second)
      cases_.push_back(
          {std::move(id), c, std::make_shared<const CaseTable>(std::move(table)), true});
  }

  /// Also with plain values each time, for the cases that take them as their model.
  void draw() {
    constexpr int kDraws = 30;
    Random random(1);
    for (int i = 0; i < kDraws; ++i) {
      std::optional<Case> c = draw_fitting_case(operation_, binding_, random);
      if (!c || work_of(*c) == 0) continue;
      add("drawn", *c);
      if (!operation_.formula) continue;
      for (auto& source : c->sources) source.second = Generated{"normal", {}};
      if (const std::optional<Case> plain = with_sizes(*c, {})) add("drawn", *plain);
    }
  }

  /// Or with the nearest sizes that fit.
  [[nodiscard]] std::optional<Case> with_sizes(Case c, const Sizes& sizes) const try {
    for (const auto& [name, size] : sizes) c.parameters.values[name] = size;
    c = resolved(c);
    return binding_.route(c).layout ? c : binding_.fitted(c);
  } catch (const CaseError&) {
    return std::nullopt;
  } catch (const formula::Mistake&) {
    return std::nullopt;
  }

  /// Code that is told only some sizes takes the others to have their defaults.
  [[nodiscard]] std::optional<Case> with_sizes_or_defaults(const Case& model,
                                                           const Sizes& sizes) const {
    std::vector<std::string> optional;
    for (const auto& each : operation_.size_defaults) {
      if (sizes.count(each.first) != 0) optional.push_back(each.first);
    }
    for (unsigned subset = 0; subset < 1U << std::min<std::size_t>(optional.size(), 4); ++subset) {
      Case c = model;
      Sizes told = sizes;
      for (std::size_t i = 0; i < optional.size(); ++i) {
        if ((subset >> i) % 2 == 0) continue;
        c.parameters.values.erase(optional[i]);
        told.erase(optional[i]);
      }
      if (std::optional<Case> made = with_sizes(c, told)) return made;
    }
    return std::nullopt;
  }

  void add_tiles(const Case& model, const Domain& domain) {
    constexpr std::array<std::int64_t, 3> kTiles{1, 2, 5};
    constexpr std::array<std::int64_t, 3> kFreeSizes{3, 33, 70};
    const std::vector<std::string> names = size_names(model);
    std::map<std::string, Condition> tiled;
    for (const Condition& condition : domain.conditions) {
      if (contains(names, condition.parameter) && condition.multiple_of > 1)
        tiled.emplace(condition.parameter, condition);
    }
    // Each size has each count of tiles beside each other count of the next size.
    for (std::size_t turn = 0; !tiled.empty() && turn < 2 * kTiles.size(); ++turn) {
      Sizes sizes;
      for (const std::string& name : names) {
        if (name == "batch" && tiled.count(name) == 0) continue;
        const std::size_t pick = (turn + sizes.size() * (1 + turn / kTiles.size())) % kTiles.size();
        const auto found = tiled.find(name);
        sizes[name] = found == tiled.end() ? kFreeSizes.at(pick)
                                           : least_size_within(found->second) +
                                                 (kTiles.at(pick) - 1) * found->second.multiple_of;
      }
      if (const std::optional<Case> c = with_sizes_or_defaults(model, sizes)) add("tiles", *c);
    }
  }

  /// Code splits or fuses its loops otherwise where one size is far larger than the rest.
  void add_long_sides(const Case& model) {
    constexpr std::int64_t kLong = 40'001;
    constexpr double kMostWork = 1U << 22U;
    Sizes sizes;
    for (const std::string& name : size_names(model)) sizes[name] = 3;
    for (const std::string& name : size_names(model)) {
      Sizes one_long = sizes;
      one_long[name] = kLong;
      const std::optional<Case> c = with_sizes_or_defaults(model, one_long);
      if (!c || work_of(*c) > kMostWork) continue;
      add("long", *c);
      if (!operation_.formula) continue;
      // Such a sum leaves the range of f16, although its mean does not.
      Case shifted = *c;
      for (auto& source : shifted.sources) source.second = Generated{"normal", {{{"mean", 3.0}}}};
      if (const std::optional<Case> whole = with_sizes(shifted, {})) add("long", *whole);
    }
  }

  /// Code takes other paths for them, in its vector loops and in what those leave over.
  void add_kinds_of_values(const Case& model) {
    std::vector<Generated> kinds;
    for (const char* rows : {"constant", "zero", "dominant", "ladder", "spoiled"})
      kinds.push_back({"normal", {{{"rows", std::string(rows)}}}});
    for (const double mean : {-300.0, 1000.0}) kinds.push_back({"normal", {{{"mean", mean}}}});
    for (const double deviation : {1e-3, 30.0})
      kinds.push_back({"normal", {{{"deviation", deviation}}}});
    kinds.push_back({"composed", {{{"stray", std::string("infinity")}}}});
    kinds.push_back({"log_uniform", {}});
    Sizes sizes;
    for (const std::string& name : size_names(model)) sizes[name] = name == "batch" ? 2 : 37;
    for (const Generated& kind : kinds) {
      Case c = model;
      c.sources.at(operation_.signature(c).operands.front().name) = kind;
      if (const std::optional<Case> made = with_sizes_or_defaults(c, sizes)) add("values", *made);
    }
    // An axis of length one is broadcast, squeezed away, or sent to other code.
    for (const auto& each : sizes) {
      Sizes one_short = sizes;
      one_short[each.first] = 1;
      if (const std::optional<Case> made = with_sizes_or_defaults(model, one_short))
        add("values", *made);
    }
  }

  /// The slot's last size is long and all others are short, so that there is little work.
  static Sizes flat_sizes(const Case& model, const Slot& slot) {
    Sizes sizes;
    for (const std::string& name : size_names(model)) {
      if (name != "batch") sizes[name] = 3;
    }
    const std::string& last = slot.shape.is_matrix ? slot.shape.cols : slot.shape.rows;
    if (sizes.count(last) != 0) sizes[last] = slot.shape.rows == slot.shape.cols ? 5 : 1031;
    return sizes;
  }

  static std::size_t elements_of(const Case& c, const Slot& slot) {
    constexpr std::size_t kLeastPerSparseRow = 3;
    const Extent extent = slot.shape.extent(c.parameters);
    return slot.sparse ? kLeastPerSparseRow * extent.rows : extent.count();
  }

  [[nodiscard]] std::optional<Case> past_24_bits(const Case& model, const Slot& slot) const {
    constexpr std::size_t kLimit = std::size_t{1} << 24U;
    constexpr std::size_t kWanted = kLimit + kLimit / 16;
    const std::optional<Case> small = with_sizes_or_defaults(model, flat_sizes(model, slot));
    if (!small || elements_of(*small, slot) == 0) return std::nullopt;
    Sizes kept;
    for (const std::string& name : size_names(*small)) kept[name] = small->parameters.integer(name);
    std::vector<std::string> growing{slot.shape.rows, slot.shape.cols, "batch"};
    if (slot.shape.rows == slot.shape.cols) growing = {"batch"};
    // The last try is for code that takes only squares.
    for (const bool all_equal : {false, true}) {
      for (const std::string& name : growing) {
        if (kept.count(name) == 0 || (all_equal && name == "batch")) continue;
        Sizes sizes = kept;
        sizes[name] *= static_cast<std::int64_t>(kWanted / elements_of(*small, slot) + 1);
        if (all_equal) set_all(sizes, slot.sparse ? sizes[name] : 4223);
        std::optional<Case> c = with_sizes(model, sizes);
        if (c && elements_of(*c, slot) > kLimit) return c;
      }
    }
    return std::nullopt;
  }

  void add_huge(const Case& model) {
    const std::vector<Slot> slots = slots_with_result(model);
    std::set<std::vector<std::string>> shapes;
    for (const Slot& slot : slots) {
      const std::vector<std::string> dims = slot.shape.dims();
      const auto includes_it = [&](const Slot& other) {
        const std::vector<std::string> more = other.shape.dims();
        return more.size() > dims.size() && std::all_of(dims.begin(), dims.end(), [&](auto& name) {
                 return contains(more, name);
               });
      };
      // An operand whose sizes another one has too cannot be the largest.
      if (std::any_of(slots.begin(), slots.end(), includes_it) || !shapes.insert(dims).second)
        continue;
      if (const std::optional<Case> c = past_24_bits(model, slot)) add(kHugeLabel, *c);
    }
    Sizes far = flat_sizes(model, slots.front());
    if (slots.front().shape.is_matrix && far.count(slots.front().shape.rows) != 0 &&
        slots.front().shape.rows != slots.front().shape.cols)
      far[slots.front().shape.rows] = 17;
    far[kPastBytes] = std::int64_t{1} << 31U;
    if (const std::optional<Case> c = with_sizes_or_defaults(model, far)) add(kHugeLabel, *c);
  }

  const Binding& binding_;
  const Operation& operation_;
  const CaseFile& file_;
  std::vector<NamedCase>& cases_;
  std::unordered_set<std::string>& ids_;
  std::string name_;
};

}  // namespace

void add_made_cases(const Bindings& bindings, const std::filesystem::path& library_file,
                    std::vector<NamedCase>& cases) {
  const CaseFile file{library_file, kMadeCases};
  std::unordered_set<std::string> ids;
  for (const auto& binding : bindings) {
    std::set<const Operation*> done;
    for (const Operation* operation : binding->own_operations()) {
      if (done.insert(operation).second && !binding->domains(*operation).empty())
        CaseMaker(*binding, *operation, file, cases, ids).make();
    }
  }
}

}  // namespace vclcheck
