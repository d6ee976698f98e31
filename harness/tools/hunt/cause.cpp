#include "harness/tools/hunt/cause.hpp"

#include "harness/suite/case_id.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck {
namespace {

bool shows_with(SameDefect& defect, Case c, const std::string& name, const Value& value) try {
  c.parameters.values[name] = value;
  return defect.shown_by(resolved(c)).has_value();
} catch (const CaseError&) {
  return false;
}

}  // namespace

Cause::Cause(const Case& smallest, SameDefect& defect, const std::function<bool()>& has_time)
    : operation_(smallest.operation), first_operand_(smallest.sources.begin()->first) {
  for (const Parameter& parameter : declared_parameters(smallest)) {
    if (!smallest.parameters.has(parameter.name) || parameter.role == Parameter::Role::Size)
      continue;
    const Value& value = smallest.parameters.values.at(parameter.name);
    if (parameter.role != Parameter::Role::Choice) {
      // Shrinking has tried the default.
      const std::optional<Value> usual = default_in(smallest, parameter);
      if (usual && text_of(value) != text_of(*usual)) essentials_[parameter.name] = {*usual, false};
    } else if (parameter.choices.size() > 1) {
      const Value other = parameter.choices[text_of(value) == parameter.choices[0] ? 1 : 0];
      if (!has_time() || !shows_with(defect, smallest, parameter.name, other))
        essentials_[parameter.name] = {value, true};
    }
  }
}

bool Cause::explains(const Case& failing) const {
  return failing.operation == operation_ && failing.sources.begin()->first == first_operand_ &&
         std::all_of(essentials_.begin(), essentials_.end(), [&](const auto& essential) {
           const auto given = failing.parameters.values.find(essential.first);
           const auto& [value, must_have_it] = essential.second;
           return given != failing.parameters.values.end() &&
                  (text_of(given->second) == text_of(value)) == must_have_it;
         });
}

}  // namespace vclcheck
