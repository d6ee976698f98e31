#include "harness/tools/shrink/shrinker.hpp"

#include <set>
#include "harness/suite/case_id.hpp"
#include "reference/cases/operand_types.hpp"
#include "reference/generators/generator.hpp"

namespace vclcheck {
namespace {

/// Which part of given values survives when a size shrinks.
enum class Keep { Start, End };

Operand cropped(const Operand& operand, const Extent& from, const Extent& to, std::size_t top,
                std::size_t left) {
  if (!operand.pattern || !from.is_matrix) {
    return {gather(densified(operand), to,
                   [&](auto i, auto j) { return (top + i) * from.cols + left + j; }),
            std::nullopt};
  }
  const Pattern& old = *operand.pattern;
  Pattern pattern{to, {0}, {}};
  std::vector<std::size_t> kept;
  for (std::size_t i = top; i < top + to.rows; ++i) {
    for (std::size_t e = old.starts[i]; e < old.starts[i + 1]; ++e) {
      if (old.columns[e] < left || old.columns[e] >= left + to.cols) continue;
      kept.push_back(e);
      pattern.columns.push_back(static_cast<std::uint32_t>(old.columns[e] - left));
    }
    pattern.starts.push_back(static_cast<std::uint32_t>(kept.size()));
  }
  return {
      gather(operand.values, Extent::vector(kept.size()), [&](auto e, auto) { return kept[e]; }),
      std::move(pattern)};
}

/// The first indices along each axis of a stack. The operand may be one matrix that stands for all.
Operand cropped_stack(const Operand& operand, const Shape& shape, const Parameters& old_sizes,
                      const Parameters& sizes) {
  const Array all = densified(operand);
  std::vector<std::pair<std::size_t, std::size_t>> axes;
  for (const std::string& name : shape.dims())
    axes.emplace_back(size_named(name, old_sizes), size_named(name, sizes));
  const Extent to = shape.extent(sizes);
  return {gather(all, to,
                 [&](std::size_t row, std::size_t col) {
                   std::size_t rest = row * to.cols + col;
                   std::size_t source = 0;
                   std::size_t stride = 1;
                   for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
                     source += rest % axis->second * stride;
                     rest /= axis->second;
                     stride *= axis->first;
                   }
                   return source % all.extent.count();
                 }),
          std::nullopt};
}

Case resized(const Case& c, const std::string& name, std::size_t size, Keep keep) {
  Case smaller = c;
  smaller.parameters.values[name] = static_cast<std::int64_t>(size);
  for (const Slot& slot : c.operation->signature(c).operands) {
    const auto* literal = std::get_if<Literal>(&c.sources.at(slot.name));
    if (literal == nullptr) continue;
    const Extent from = slot.shape.extent(c.parameters);
    const Extent to = slot.shape.extent(smaller.parameters);
    const std::size_t shift = keep == Keep::End ? 1 : 0;
    const bool is_batch = matrices_in(slot.shape.leading_sizes(c.parameters)) > 1;
    smaller.sources[slot.name] = Literal::holding(
        is_batch ? cropped_stack(*literal->load(), slot.shape, c.parameters, smaller.parameters)
                 : cropped(*literal->load(), from, to, shift * (from.rows - to.rows),
                           shift * (from.cols - to.cols)));
  }
  return smaller;
}

/// For given values, the plainest first. Most suit only some operands.
std::vector<Generated> stand_ins_for(const Literal& given) {
  constexpr std::size_t kMostDensified = std::size_t{1} << 20U;
  std::vector<Generated> stand_ins;
  if (given.extent.is_matrix && given.load()->pattern) {
    stand_ins = {{"sparse", {}}, {"sparse_dominant", {}}, {"laplacian", {}}};
    if (given.extent.count() > kMostDensified) return stand_ins;
  }
  for (const char* name : {"integers", "uniform", "spd", "diag_dominant", "triangular",
                           "log_uniform", "special", "wide_integers"})
    stand_ins.push_back({name, {}});
  for (const double mean : {1e3, -1e3}) stand_ins.push_back({"normal", {{{"mean", mean}}}});
  for (const char* end : {"overflow", "underflow", "root_overflow", "root_bottom"})
    stand_ins.emplace_back(Generated{"uniform", {}}).parameters.values["near"] = std::string(end);
  return stand_ins;
}

class Shrinker {
 public:
  Shrinker(Case failing, const std::function<bool(const Case&)>& still_fails)
      : best_(std::move(failing)), still_fails_(still_fails) {}

  Case run() {
    if (best_.expect) try_edit([](Case& c) { c.expect.reset(); });
    if (best_.tolerance) try_edit([](Case& c) { c.tolerance.reset(); });
    // First of all, because the time may run out; and again once the case is simpler.
    generate_given_values();
    do {
      reduce();
    } while (generate_given_values());
    return best_;
  }

 private:
  void reduce() {
    for (std::size_t before = improvements_ + 1; before != improvements_;) {
      before = improvements_;
      // Written values say nothing about another size, so a case that needs them keeps its size.
      // An operation's own sizes multiply the others, so they go first.
      for (const auto* declared : {&best_.operation->parameters, &common_parameters()}) {
        for (const Parameter& size : *declared) {
          if (size.role == Parameter::Role::Size && best_.parameters.has(size.name) &&
              !best_.expect)
            shrink_size(size.name);
        }
      }
      simplify_parameters();
      simplify_operands();
    }
  }

  /// A user's values should not be published. Says whether any of them went.
  bool generate_given_values() {
    if (best_.expect) return false;
    const std::size_t before = improvements_;
    for (const Slot& slot : best_.operation->signature(best_).operands) {
      const auto* given = std::get_if<Literal>(&best_.sources.at(slot.name));
      if (given == nullptr) continue;
      for (const Generated& stand_in : stand_ins_for(*given)) {
        if (try_edit([&](Case& c) { c.sources[slot.name] = stand_in; })) break;
      }
    }
    return improvements_ != before;
  }

  bool try_case(Case candidate) {
    try {
      candidate = resolved(candidate);
      check_values(candidate);
    } catch (const CaseError&) {
      return false;
    }
    if (!still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    ++improvements_;
    return true;
  }

  template <typename Edit>
  bool try_edit(Edit edit) {
    Case candidate = best_;
    edit(candidate);
    return try_case(std::move(candidate));
  }

  bool try_size(const std::string& name, std::size_t size) {
    const bool has_literals = std::any_of(
        best_.sources.begin(), best_.sources.end(),
        [](const auto& source) { return std::holds_alternative<Literal>(source.second); });
    return try_case(resized(best_, name, size, Keep::Start)) ||
           (has_literals && try_case(resized(best_, name, size, Keep::End)));
  }

  void shrink_size(const std::string& name) {
    // Faults cling to block boundaries, which bisection alone steps over.
    std::size_t passes = 0;
    for (std::size_t power = 1; power < best_.parameters.count(name); power *= 2) {
      for (const std::size_t size : {power - 1, power, power + 1}) {
        if (size > passes && size < best_.parameters.count(name) && !try_size(name, size))
          passes = size;
      }
    }
    while (passes + 1 < best_.parameters.count(name)) {
      const std::size_t middle = (passes + best_.parameters.count(name)) / 2;
      if (!try_size(name, middle)) passes = middle;
    }
  }

  void simplify_parameters() {
    for (const Parameter& parameter : declared_parameters(best_)) {
      const std::string& name = parameter.name;
      // Another choice would pick other code, with other defects.
      const bool may_go = parameter.role == Parameter::Role::Setting ||
                          parameter.role == Parameter::Role::Placement;
      if (!may_go || !best_.parameters.has(name) ||
          best_.parameters.values.at(name) == default_in(best_, parameter))
        continue;
      try_edit([&](Case& c) {
        // A transposed operand that is given has to turn with its flag.
        const auto source = c.sources.find(parameter.transposes);
        if (const auto* literal =
                source == c.sources.end() ? nullptr : std::get_if<Literal>(&source->second)) {
          source->second =
              Literal::holding({transposed(densified(*literal->load())), std::nullopt});
        }
        c.parameters.values.erase(name);
        for (const Parameter& other : c.operation->parameters) {
          if (other.only_with_name == name) c.parameters.values.erase(other.name);
        }
      });
    }
  }

  void simplify_operands() {
    for (const Slot& slot : best_.operation->signature(best_).operands) {
      if (try_edit([&](Case& c) { c.sources.erase(slot.name); })) return;
      if (best_.expect || !simplified_.insert(slot.name).second) continue;
      try_edit([&](Case& c) { c.sources[slot.name] = Generated{"integers", {}}; });
    }
  }

  Case best_;
  const std::function<bool(const Case&)>& still_fails_;
  std::size_t improvements_ = 0;
  std::set<std::string> simplified_;
};

}  // namespace

Case shrunk(Case failing, const std::function<bool(const Case&)>& still_fails) {
  return Shrinker(std::move(failing), still_fails).run();
}

}  // namespace vclcheck
