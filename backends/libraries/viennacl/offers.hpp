#pragma once

#include "backends/worker/implementation.hpp"

namespace vclcheck::ops {

using contract::kA;
using contract::kB;
using contract::kResult;
using contract::kX;
using contract::kY;
using contract::Role;

/// ViennaCL pads its containers to a multiple of 128, and slices matrices in both directions.
inline constexpr LayoutRules kLayout{128, true};

template <typename Contract>
Offering<Contract> for_reals() {
  return {{ScalarType::F32, ScalarType::F64}, kLayout};
}

template <typename Contract>
Offering<Contract> for_numbers() {
  return {{ScalarType::F32, ScalarType::F64, ScalarType::I32, ScalarType::I64, ScalarType::U32},
          kLayout};
}

}  // namespace vclcheck::ops
