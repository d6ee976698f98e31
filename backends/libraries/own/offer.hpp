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

}  // namespace vclcheck::own
