#pragma once

#include "backends/worker/adapter.hpp"
#include "backends/worker/implementation.hpp"

namespace vclcheck::own {

/// The harness has decided what fits the user's code.
inline Offering<contract::OwnCode> whatever_is_sent() {
  Types all;
  for (const std::string_view name : kScalarTypeNames) all.push_back(*scalar_type_named(name));
  return {all, {}};
}

/// Every worker for own code runs programs, so that a program can stand under any device.
void run_program(Job& job);
/// `settings` ends with the harness's scratch folder, if there is one.
Library load_own(const std::vector<std::string>& settings);

}  // namespace vclcheck::own
