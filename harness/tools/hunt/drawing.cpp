#include "harness/tools/hunt/drawing.hpp"

#include "harness/base/text.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/tools/hunt/cost.hpp"
#include "protocol/ops/moves.hpp"
#include "reference/formula/lowering.hpp"
#include "reference/generators/generator.hpp"
#include "reference/generators/magnitudes.hpp"

namespace vclcheck {
namespace {

using Makes = Generator::Makes;

class Drawer {
 public:
  explicit Drawer(Random& random) : random_(random) {}

  /// Throws CaseError.
  std::optional<Case> draw(const Operation& operation) {
    Case c = resolved(written(operation));
    check_values(c);
    return cost_of(c) <= 1 ? std::optional(c) : std::nullopt;
  }

  /// Starts from what the domain asks for, and keeps each drawn choice that still fits. Throws
  /// CaseError.
  std::optional<Case> draw_within(const Operation& operation, const Domain& domain,
                                  const Binding& binding) {
    const Case wish = written(operation);
    const std::vector<Parameter> declared = declared_parameters(wish);
    Case c = wish;
    c.type = one_of(domain.types);
    c.parameters = {};
    for (const Parameter& parameter : declared) {
      const std::string& name = parameter.name;
      if (!wish.parameters.has(name)) continue;
      if (operation.formula && !parameter.fallback && operation.size_defaults.count(name) == 0 &&
          parameter.role != Parameter::Role::Placement)
        c.parameters.values[name] = wish.parameters.values.at(name);
      if (!operation.formula && contains(kSizeKeys, name))
        c.parameters.values[name] = wish.parameters.integer("n");
    }
    for (const Condition& condition : domain.conditions) {
      const auto is_its = [&](const Parameter& p) { return p.name == condition.parameter; };
      const bool is_unused =
          contains(kSizeKeys, condition.parameter) && !wish.parameters.has(condition.parameter);
      if (!is_unused && std::any_of(declared.begin(), declared.end(), is_its))
        c.parameters.values[condition.parameter] = value_within(condition);
    }
    const double most = std::max(1.0, 8 * cost_of(smallest_within(domain, resolved(c))));
    const auto fits = [&](const Case& candidate) {
      const Case whole = resolved(candidate);
      return binding.route(whole).layout && cost_of(whole) <= most;
    };
    if (!fits(c)) return std::nullopt;
    for (const Parameter& parameter : declared) {
      if (!wish.parameters.has(parameter.name)) continue;
      Case wider = c;
      wider.parameters.values[parameter.name] = wish.parameters.values.at(parameter.name);
      try {
        if (fits(wider)) c = std::move(wider);
      } catch (const CaseError&) {  // It applies only with a choice that did not fit.
      }
    }
    c = resolved(c);
    check_values(c);
    return c;
  }

  /// One thing about it is drawn anew. Throws CaseError.
  std::optional<Case> mutate(Case c) {
    type_ = c.type;
    const double most = std::max(1.0, cost_of(c));
    const Slot slot = one_of(c.operation->signature(c).operands);
    auto& source = std::get<Generated>(c.sources.at(slot.name));
    const std::size_t kind = random_.below(100);
    if (kind < 30) {
      const std::string name = one_of(size_names(c));
      const std::int64_t old = c.parameters.integer(name);
      c.parameters.values[name] =
          one_of<std::int64_t>({old + 1, old - 1, 2 * old, old / 2, size()});
    } else if (kind < 50) {
      const Parameter parameter = one_of(c.operation->parameters);
      if (parameter.is_for_mixing) return std::nullopt;
      c.parameters.values[parameter.name] = value_for(parameter);
    } else if (kind < 75) {
      const Parameter parameter = one_of(generators().at(source.generator).parameters);
      source.parameters.values[parameter.name] = value_for(parameter);
    } else if (kind < 88) {
      draw_magnitude(source);
    } else if (kind < 95) {
      source = source_for(slot, "uniform");
    } else {
      c.type = one_of(c.operation->types);
    }
    c = resolved(c);
    return cost_of(c) <= most ? std::optional(c) : std::nullopt;
  }

 private:
  Case written(const Operation& operation) {
    Case c;
    c.operation = &operation;
    type_ = c.type = one_of(operation.types);
    draw_parameters(operation.parameters, 60, c.parameters);
    std::vector<Parameter> placements = common_parameters();
    placements.erase(std::remove_if(placements.begin(), placements.end(),
                                    [](const Parameter& p) { return !p.fallback; }),
                     placements.end());
    draw_parameters(placements, 45, c.parameters);
    if (chance(3)) c.parameters.values[kCallers] = one_of<std::int64_t>({2, 3, 8});
    if (chance(6)) c.parameters.values[kThreads] = one_of<std::int64_t>({1, 2, 3, 4, 7, 16});
    const Signature signature = one_of(signatures_of(c));
    // Sums of one sign drift furthest, and some operations take nothing else.
    const bool is_all_positive = chance(8);
    for (const Slot& slot : signature.operands) {
      for (const std::string& name : slot.shape.leading) {
        if (operation.formula && formula::is_name(name))
          c.parameters.values.emplace(name, one_of<std::int64_t>({1, 1, 2, 3}));
      }
      for (const std::string& name : {slot.shape.rows, slot.shape.cols}) {
        if (!formula::is_name(name) || c.parameters.has(name)) continue;
        const bool repeats = c.parameters.has("m") && chance(25);
        c.parameters.values[name] = repeats ? c.parameters.integer("m") : size();
      }
      c.sources[slot.name] = is_all_positive && !slot.sparse
                                 ? Generated{"uniform", {{{"low", 0.125}}}}
                                 : source_for(slot, operation.formula ? "normal" : "uniform");
    }
    return c;
  }

  static std::int64_t least_within(const Condition& condition, std::int64_t from) {
    const std::int64_t step = condition.multiple_of;
    return (std::max(condition.least, from) + step - 1) / step * step;
  }

  Value value_within(const Condition& condition) {
    if (!condition.values.empty()) return one_of(condition.values);
    const std::int64_t first = least_within(condition, condition.most > 0 ? 1 : condition.most);
    const std::int64_t further =
        std::max<std::int64_t>((condition.most - first) / condition.multiple_of, 0);
    const std::int64_t steps =
        condition.multiple_of > 4 ? one_of<std::int64_t>({0, 0, 1, 1, 2, 3, 4, 8}) : size();
    return first + steps % (std::min<std::int64_t>(further, INT32_MAX) + 1) * condition.multiple_of;
  }

  /// Only for its cost.
  static Case smallest_within(const Domain& domain, Case c) {
    const auto is_bound = [&](const char* name) {
      return std::any_of(domain.conditions.begin(), domain.conditions.end(),
                         [&](auto& condition) { return condition.parameter == name; });
    };
    for (const Condition& condition : domain.conditions) {
      const std::string& name = condition.parameter;
      if (c.parameters.has(name) && condition.values.empty())
        c.parameters.values[name] = least_within(condition, 1);
    }
    if (!is_bound("n")) c.parameters.values["n"] = std::int64_t{1};
    for (const auto& [name, fallback] : c.operation->size_defaults) {
      if (c.parameters.has(name) && !is_bound(name.c_str()))
        c.parameters.values[name] = static_cast<std::int64_t>(size_named(fallback, c.parameters));
    }
    return c;
  }

  bool chance(std::size_t percent) { return random_.below(100) < percent; }

  template <typename T>
  T one_of(const std::vector<T>& all) {
    if (all.empty()) throw CaseError("op", "nothing suits the parameters that were drawn");
    return all.at(random_.below(all.size()));
  }

  std::int64_t size() {
    const auto below = [&](std::size_t bound) {
      return static_cast<std::int64_t>(random_.below(bound));
    };
    if (chance(50)) return chance(6) ? 0 : 1 + below(8);
    if (chance(55)) return one_of<std::int64_t>({16, 32, 32, 64, 128, 128, 256}) + below(3) - 1;
    if (chance(70)) return 1 + below(chance(70) ? 48 : 400);
    return one_of<std::int64_t>({512, 1024, 4096, 5000, 16384, 32768}) + below(3) - 1;
  }

  /// Each normal one of the type is equally likely.
  double any_power_of_two() {
    if (is_integer(type_)) return 1;
    const int most = std::ilogb(static_cast<double>(format_of(type_).highest));
    return std::ldexp(
        1.0, static_cast<int>(random_.below(2 * static_cast<std::size_t>(most))) - most + 1);
  }

  /// At a threshold, or a little above it, or anywhere.
  void draw_magnitude(Generated& source) {
    const bool is_anywhere = chance(35);
    source.parameters.values["near"] = is_anywhere ? std::string("one") : one_of(magnitude_names());
    source.parameters.values["scale"] =
        is_anywhere ? any_power_of_two() : one_of<double>({1, 1, 1, -1, 0.9, 2, 5});
  }

  double number_between(const Parameter& parameter, std::vector<double> candidates) {
    if (parameter.lowest < 0 && chance(35)) {
      for (double& candidate : candidates) candidate = -candidate;
    }
    return std::clamp(one_of(candidates), parameter.lowest, parameter.highest);
  }

  Value value_for(const Parameter& parameter) {
    switch (parameter.kind) {
      case Parameter::Kind::Flag:
        return !std::get<bool>(parameter.fallback.value());
      case Parameter::Kind::Choice:
        return one_of(parameter.choices);
      case Parameter::Kind::Integer:
        return static_cast<std::int64_t>(
            number_between(parameter, {0, 1, 1, 2, 2, 3, 4, 5, 9, 17, 33, 129, 1000}));
      case Parameter::Kind::Real:
        return number_between(parameter,
                              {0, 1e-12, 1e-6, 1e-3, 0.1, 0.5, 1, 2, 10, 1e3, 1e6, 1e12});
      case Parameter::Kind::Element: {
        const std::vector<double> parts{0, 1, -1, 2, 3, -7, 0.5, -1.7, 1e-3, 1e4};
        const auto part = [&] {
          const double usual = one_of(parts);
          return chance(8) ? usual * any_power_of_two() : usual;
        };
        const double real = part();
        return contract::value_of(Scalar{real, is_complex(type_) && chance(50) ? part() : 0});
      }
    }
    throw std::logic_error("an unknown kind of parameter");
  }

  void draw_parameters(const std::vector<Parameter>& declared, std::size_t percent,
                       Parameters& drawn) {
    for (const Parameter& parameter : declared) {
      const auto other = std::find_if(declared.begin(), declared.end(),
                                      [&](auto& p) { return p.name == parameter.only_with_name; });
      const bool applies = other == declared.end() ||
                           (drawn.has(other->name) ? drawn.values.at(other->name)
                                                   : other->fallback) == parameter.only_with_value;
      const bool picks_code =
          parameter.role == Parameter::Role::Choice && parameter.kind == Parameter::Kind::Choice;
      if (applies && !parameter.is_for_mixing && (picks_code || chance(percent)))
        drawn.values[parameter.name] = value_for(parameter);
    }
  }

  Generated source_for(const Slot& slot, const std::string& plain) {
    const bool wants_sparse = slot.sparse && chance(60);
    const bool wants_composed = !slot.sparse && !is_integer(type_) && chance(35);
    const bool wants_plain =
        !wants_composed && !slot.sparse && slot.needs != Needs::Symmetric && chance(45);
    std::vector<const Generator*> suitable;
    for (const auto& [name, generator] : generators()) {
      const bool is_sparse =
          generator.makes == Makes::Sparse || generator.makes == Makes::SparseSquare;
      if ((wants_sparse && !is_sparse) || (wants_plain && name != plain && name != "integers") ||
          (wants_composed && generator.makes != Makes::Anything))
        continue;
      if (slot.shape.is_matrix || generator.fills_any_shape()) suitable.push_back(&generator);
    }
    const Generator& generator = *one_of(suitable);
    Generated source{generator.name, {}};
    draw_parameters(generator.parameters, wants_composed ? 55 : 30, source.parameters);
    if (slot.needs != Needs::Nothing || chance(80)) source.parameters.values.erase("stray");
    if (!is_integer(type_) && chance(wants_composed ? 40 : 12)) draw_magnitude(source);
    return source;
  }

  Random& random_;
  ScalarType type_ = ScalarType::F32;  ///< Of the case that is being drawn.
};

}  // namespace

std::optional<Case> draw_case(const Operation& operation, Random& random) try {
  return Drawer(random).draw(operation);
} catch (const CaseError&) {
  return std::nullopt;
}

std::optional<Case> draw_fitting_case(const Operation& operation, const Binding& binding,
                                      Random& random) {
  constexpr int kMostDraws = 300;
  const std::vector<Domain> domains = binding.domains(operation);
  const auto has_any_size = [](const Domain& domain) {
    return std::none_of(
        domain.conditions.begin(), domain.conditions.end(),
        [](const Condition& condition) { return contains(kSizeKeys, condition.parameter); });
  };
  const bool may_be_lucky = std::any_of(domains.begin(), domains.end(), has_any_size);
  for (int draw = 0; may_be_lucky && draw < kMostDraws; ++draw) {
    std::optional<Case> c = draw_case(operation, random);
    if (c && binding.route(*c).layout) return c;
  }
  for (int draw = 0; !domains.empty() && draw < kMostDraws; ++draw) {
    try {
      const Domain& domain = domains[random.below(domains.size())];
      if (std::optional<Case> c = Drawer(random).draw_within(operation, domain, binding)) return c;
    } catch (const CaseError&) {         // The generators do not suit these sizes or this type.
    } catch (const formula::Mistake&) {  // The least sizes are past a limit.
    }
  }
  return std::nullopt;
}

std::optional<Case> draw_variant(const Case& parent, const Binding& binding, Random& random) {
  constexpr int kMostDraws = 30;
  for (int draw = 0; draw < kMostDraws; ++draw) {
    try {
      std::optional<Case> c = Drawer(random).mutate(parent);
      if (c && parameter_id(*c) != parameter_id(parent) && binding.route(*c).layout) return c;
    } catch (const CaseError&) {
    } catch (const formula::Mistake&) {
    }
  }
  return std::nullopt;
}

}  // namespace vclcheck
