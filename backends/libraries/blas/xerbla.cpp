#include "backends/libraries/blas/xerbla.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace vclcheck::blas {
namespace {

thread_local std::string refusal;

}  // namespace

void throw_refused_argument() {
  if (!refusal.empty()) throw std::runtime_error(std::exchange(refusal, ""));
}

// Callers differ in the widths of both integers, whose low halves are enough.
extern "C" void xerbla_(const char* routine, const std::int32_t* position, std::int32_t length) {
  if (!refusal.empty()) return;
  const char* const end = std::find_if(routine, routine + std::clamp(length, 0, 32),
                                       [](char c) { return c == ' ' || c == '\0'; });
  refusal = "On entry to " + std::string(routine, end) + " parameter number " +
            std::to_string(*position) + " had an illegal value";
}

extern "C" void xerbla_64_(const char* routine, const std::int32_t* position, std::int32_t length) {
  xerbla_(routine, position, length);
}

}  // namespace vclcheck::blas
