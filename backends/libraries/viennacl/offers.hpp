#pragma once

#ifdef VIENNACL_WITH_OPENMP
#include <omp.h>
#endif

#include "backends/worker/implementation.hpp"
#include "backends/worker/unsupported.hpp"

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

/// ViennaCL's only integer of 64 bits is `long`, which has 32 on Windows.
inline constexpr bool kHasLongIntegers = sizeof(long) == sizeof(std::int64_t);
inline constexpr const char* kNoLongIntegers = "ViennaCL has no 64-bit integers on this system";

template <typename Contract>
Offering<Contract> for_numbers() {
  return {{ScalarType::F32, ScalarType::F64, ScalarType::I32, ScalarType::I64, ScalarType::U32},
          kLayout};
}

/// As `visit_number`, for the types that ViennaCL has.
template <typename Visitor>
decltype(auto) with_number(ScalarType type, Visitor&& visitor) {
  if constexpr (kHasLongIntegers) {
    return visit_number(type, visitor);
  } else {
    if (type == ScalarType::I64) throw Unsupported(kNoLongIntegers);
    if (type == ScalarType::I32) return visitor(std::int32_t{});
    if (type == ScalarType::U32) return visitor(std::uint32_t{});
    return visit_real(type, visitor);
  }
}

/// For routines with a sum over a vector. OpenMP adds the threads' parts as they finish, and only
/// two parts give the same bits in either order.
template <typename Contract>
Offering<Contract> with_reductions(Offering<Contract> offering) {
#ifdef VIENNACL_WITH_OPENMP
  return std::move(offering).in_varying_order(omp_get_max_threads() > 2);
#else
  return offering;
#endif
}

}  // namespace vclcheck::ops
