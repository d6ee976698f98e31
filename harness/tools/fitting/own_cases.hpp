#pragma once

#include "harness/targets/discovery.hpp"

/// The cases that a user's code gets beside the shipped ones that fit it as they are.
namespace vclcheck {

using Bindings = std::vector<std::shared_ptr<const Binding>>;

/// One for each backend of each library that has code of its own. No device is asked.
Bindings own_bindings(const std::vector<LibraryChoice>& libraries);

/// After each shipped case that does not fit comes the nearest one that does.
void add_fitted_cases(const Bindings& bindings, std::vector<NamedCase>& cases);

/// Adds fitted cases, and to all the shipped ones also those of `add_made_cases`. Throws
/// InputError.
Suite select_cases_for(const CaseSelection& selection, const TargetSelection& targets);

}  // namespace vclcheck
