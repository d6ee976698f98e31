#pragma once

#include <limits>
#include <tuple>

#include "backends/libraries/column_major/flags.hpp"
#include "backends/libraries/column_major/moves.hpp"
#include "backends/libraries/column_major/offers.hpp"
#include "backends/libraries/cublas/runtime.hpp"

/// Calls whose arguments are checked against NVIDIA's headers, though nothing is linked.
namespace vclcheck::cublas {

using namespace column_major;

inline constexpr LayoutRules kLayout = [] {
  LayoutRules rules;
  rules.spreads = true;
  return rules;
}();

inline cublasOperation_t native(Op op) {
  if (op == Op::None) return CUBLAS_OP_N;
  return op == Op::Transpose ? CUBLAS_OP_T : CUBLAS_OP_C;
}
inline cublasFillMode_t native(Uplo uplo) {
  return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}
inline cublasSideMode_t native(Side side) {
  return side == Side::Left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
}
inline cublasDiagType_t native(Diag diag) {
  return diag == Diag::Unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

/// Bytes become elements of any type, a Number its address, and a flag cuBLAS's own.
template <typename Parameter, typename Given>
Parameter as(const Given& given) {
  if constexpr (std::is_same_v<Given, Number>) {
    return reinterpret_cast<Parameter>(given.data());
  } else if constexpr (std::is_convertible_v<Given, const std::byte*>) {
    return static_cast<Parameter>(
        static_cast<std::conditional_t<std::is_same_v<Given, std::byte*>, void*, const void*>>(
            given));
  } else if constexpr (std::is_same_v<Given, Index> && std::is_same_v<Parameter, int>) {
    if (std::abs(given) > std::numeric_limits<int>::max())
      throw Unsupported("a size is beyond the 32-bit integers of cuBLAS");
    return static_cast<int>(given);
  } else if constexpr (std::is_enum_v<Given> && !std::is_same_v<Given, Parameter>) {
    return native(given);
  } else {
    return given;
  }
}

template <typename Signature>
struct Routine;

/// Is called without its handle, and throws on an error.
template <typename Status, typename Handle, typename... Parameter>
struct Routine<Status(Handle, Parameter...)> {
  const char* name;

  template <typename... Given>
  void operator()(const Given&... given) const {
    static_assert(sizeof...(Given) == sizeof...(Parameter));
    auto* const function =
        reinterpret_cast<Status (*)(Handle, Parameter...)>(Runtime<Handle>::function(name));
    check(function(Runtime<Handle>::handle(), as<Parameter>(given)...), name);
  }
};

/// The routines for two types, or for f32, f64, c32 and c64. Of two, the second is for doubles.
template <typename... Routines>
class Family {
 public:
  constexpr explicit Family(Routines... routines) : routines_(routines...) {}

  template <typename... Given>
  void operator()(ScalarType type, const Given&... given) const {
    const bool doubles = component_of(type) == ScalarType::F64;
    if constexpr (sizeof...(Routines) == 4) {
      if (is_complex(type))
        return doubles ? std::get<3>(routines_)(given...) : std::get<2>(routines_)(given...);
    }
    doubles ? std::get<1>(routines_)(given...) : std::get<0>(routines_)(given...);
  }

 private:
  std::tuple<Routines...> routines_;
};

}  // namespace vclcheck::cublas

// The extra step lets the header's macros add their _v2 before the name becomes a string.
#define VCLCHECK_QUOTED(name) #name
#define VCLCHECK_ROUTINE(name) (Routine<decltype(name)>{VCLCHECK_QUOTED(name)})
#define VCLCHECK_FAMILY(s, d, c, z) \
  Family(VCLCHECK_ROUTINE(s), VCLCHECK_ROUTINE(d), VCLCHECK_ROUTINE(c), VCLCHECK_ROUTINE(z))
#define VCLCHECK_SDCZ(prefix, stem) \
  VCLCHECK_FAMILY(prefix##S##stem, prefix##D##stem, prefix##C##stem, prefix##Z##stem)
#define VCLCHECK_SD(prefix, stem) \
  Family(VCLCHECK_ROUTINE(prefix##S##stem), VCLCHECK_ROUTINE(prefix##D##stem))
#define VCLCHECK_CZ(prefix, stem) \
  Family(VCLCHECK_ROUTINE(prefix##C##stem), VCLCHECK_ROUTINE(prefix##Z##stem))
