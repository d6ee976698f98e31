#include "harness/targets/own/buffers.hpp"

#include <numeric>

#include "harness/base/text.hpp"

namespace vclcheck::own {
namespace {

using contract::kResult;

const Parcel* parcel_named(const Problem& problem, const std::string& role) {
  const auto found = std::find_if(problem.parcels.begin(), problem.parcels.end(),
                                  [&](const Parcel& parcel) { return parcel.role == role; });
  return found == problem.parcels.end() ? nullptr : &*found;
}

/// The buffer that `result` stands for; none if the operation has only outputs with other names.
const Parcel* main_output(const Case& c, const Problem& problem) {
  if (const Parcel* result = parcel_named(problem, kResult)) return result;
  for (const Parcel& parcel : problem.parcels) {
    if (parcel.writable && !contains(c.operation->further_outputs, parcel.role)) return &parcel;
  }
  if (c.operation->further_outputs.empty()) throw Misfit("with a sparse result");
  return nullptr;
}

/// A report on the computation, which code may leave out unless it is all that the case is about.
bool is_optional(const Problem& problem, const Parcel& parcel) {
  return std::any_of(problem.checks.begin() + 1, problem.checks.end(), [&](const Check& check) {
    return check.is_status && check.name == parcel.role;
  });
}

class Packer {
 public:
  Packer(const Entry& entry, const Case& c, const Problem& problem, Buffers& buffers)
      : entry_(entry),
        case_(c),
        problem_(problem),
        signature_(c.operation->signature(c)),
        main_(main_output(c, problem)),
        buffers_(buffers) {}

  void pack() {
    const Parcel* const overwritten = main_ != nullptr ? pack_main_output() : nullptr;
    for (const Parcel& parcel : problem_.parcels) {
      if (&parcel == main_ || &parcel == overwritten) continue;
      const bool may_go = parcel.writable && is_optional(problem_, parcel);
      if (entry_.receives(parcel.role) || (!entry_.kernel && !may_go)) {
        add(parcel.role, parcel);
      } else if (!may_go) {
        throw Misfit("with " + parcel.role);
      }
    }
  }

 private:
  /// The operand whose values the main output starts with, as the operation has it.
  [[nodiscard]] std::string updated_operand() const {
    for (const Slot& slot : signature_.operands) {
      if (slot.name == main_->role ||
          (!slot.sparse && parcel_named(problem_, slot.name) == nullptr))
        return slot.name;
    }
    for (const std::string& name : case_.operation->operands) {
      if (entry_.receives(name) && !case_.has(name)) return name;
    }
    return "";
  }

  /// For a kernel that works in place where the operation does not: the input that it overwrites.
  [[nodiscard]] const Parcel* overwritten_input() const {
    const bool has_result = entry_.receives(kResult);
    const Parcel* found = nullptr;
    for (const Parcel& parcel : problem_.parcels) {
      const bool is_alike =
          parcel.type == main_->type && parcel.extent.text() == main_->extent.text();
      if (!parcel.writable && is_alike && entry_.receives(parcel.role) != has_result)
        found = &parcel;
    }
    if (found == nullptr && !has_result) throw Misfit("without `result` among its args");
    return found;
  }

  const Parcel* pack_main_output() {
    const std::string updated = updated_operand();
    if (!updated.empty() &&
        (!entry_.kernel || (entry_.receives(updated) && entry_.receives(kResult)))) {
      Parcel copy = *main_;
      copy.role = updated + " (as input)";
      copy.writable = false;
      add(updated, copy);
    }
    if (!entry_.kernel || !updated.empty() || main_->values) {
      const bool by_own_name = entry_.kernel && !entry_.receives(kResult);
      if (by_own_name && !entry_.receives(updated)) throw Misfit("without `result` among its args");
      add(by_own_name ? updated : kResult, *main_);
      return nullptr;
    }
    const Parcel* const input = overwritten_input();
    Parcel output = *main_;
    if (input != nullptr) output.values = input->values;
    add(input == nullptr || entry_.receives(kResult) ? kResult : input->role, output);
    return input;
  }

  /// Views become gaps between rows, columns or elements, for code that is told their width. So do
  /// half of the other cases, since few have views.
  [[nodiscard]] Wish wish_for(const std::string& name, const Parcel& parcel,
                              bool is_reshaped) const {
    const Wish& wanted = parcel.wish;
    if (wanted.packed) return wanted;
    Wish wish;
    wish.row_major = entry_.column_major.count(name) == 0;
    wish.batch = wanted.batch;
    if (!entry_.kernel || case_.parameters.has(kPastBytes)) return wish;
    const std::size_t variety = 1 + buffers_.packed.size();
    const std::size_t align = entry_.kernel->align;
    const Extent& extent = parcel.extent;
    if (entry_.receives(name + ".ld") || entry_.receives(name + ".inc")) {
      const bool has_gaps =
          wanted.view != View::Full || (!is_reshaped && problem_.input_hash / 3 % 2 == 1);
      wish.odd_lead = wanted.odd_lead && align == 1;
      wish.gap = has_gaps ? variety : 0;
      const std::size_t line = wish.row_major ? extent.cols : extent.rows / wish.batch;
      if (extent.is_matrix) wish.gap += (align - (line + wish.gap) % align) % align;
    }
    const bool may_skip = !is_reshaped && (wish.batch == 1 || entry_.receives(name + ".stride"));
    if (may_skip && (entry_.receives(name + ".offset")))
      wish.skipped = variety * (extent.is_matrix ? 1 : std::lcm<std::size_t>(align, 16));
    return wish;
  }

  /// A contract may send the same bytes in another shape than the case has.
  [[nodiscard]] std::pair<ScalarType, Extent> as_in_the_case(const std::string& name,
                                                             const Parcel& parcel) const {
    std::optional<Shape> shape = name == kResult.name ? signature_.result : std::nullopt;
    ScalarType type =
        name == kResult.name ? signature_.result_type.value_or(case_.type) : case_.type;
    for (const Slot& slot : signature_.operands) {
      if (slot.name != name) continue;
      shape = slot.shape;
      type = slot.type.value_or(case_.type);
    }
    if (!shape || component_of(type) != component_of(parcel.type))
      return {parcel.type, parcel.extent};
    const Extent extent = shape->extent(case_.parameters);
    const bool is_same =
        extent.count() * size_of(type) == parcel.extent.count() * size_of(parcel.type);
    return is_same ? std::pair(type, extent) : std::pair(parcel.type, parcel.extent);
  }

  [[nodiscard]] std::shared_ptr<const Array> initial_values(const std::string& name,
                                                            const Parcel& parcel) const {
    const bool is_zeroed = entry_.kernel && contains(entry_.kernel->zeroed, name);
    if (is_zeroed && parcel.values) throw Misfit("with old values in " + name);
    if (parcel.values) return parcel.values;
    return std::make_shared<const Array>(is_zeroed
                                             ? Array(parcel.type, parcel.extent)
                                             : poisoned(parcel.type, parcel.extent, parcel.poison));
  }

  void add(const std::string& name, const Parcel& parcel) {
    const auto [type, extent] = as_in_the_case(name, parcel);
    const bool is_reshaped = extent.text() != parcel.extent.text();
    const Wish wish = wish_for(name, parcel, is_reshaped);
    const Placement placement = place(parcel.extent, wish);
    if (is_reshaped && !wish.packed && (wish.gap > 0 || wish.odd_lead || !wish.row_major))
      throw Misfit("with views or columns");
    buffers_.packed.push_back(embed(parcel.role, *initial_values(name, parcel), placement));
    // A stray index that is followed would end a GPU's context, and tell less.
    if (!parcel.writable && (!is_integer(parcel.type) || parcel.type == case_.type))
      surround(buffers_.packed.back(), static_cast<Surround>(problem_.input_hash % 3));
    const std::size_t step =
        placement.is_matrix ? placement.leading_dimension() : placement.rows.stride;
    buffers_.by_name[name] = {parcel.role,
                              type,
                              extent,
                              parcel.writable,
                              parcel.values != nullptr,
                              static_cast<std::int64_t>(is_reshaped ? extent.cols : step),
                              static_cast<std::int64_t>(placement.first()),
                              static_cast<std::int64_t>(placement.padded_count())};
  }

  const Entry& entry_;
  const Case& case_;
  const Problem& problem_;
  Signature signature_;
  const Parcel* main_;
  Buffers& buffers_;
};

}  // namespace

Buffers::Buffers(const Entry& entry, const Case& c, const Problem& problem) {
  Packer(entry, c, problem, *this).pack();
}

}  // namespace vclcheck::own
