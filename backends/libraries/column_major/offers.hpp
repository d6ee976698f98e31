#pragma once

#include "backends/worker/implementation.hpp"

namespace vclcheck::column_major {

inline Types real_types() {
  return {ScalarType::F32, ScalarType::F64};
}
inline Types complex_types() {
  return {ScalarType::C32, ScalarType::C64};
}
inline Types all_types() {
  return {ScalarType::F32, ScalarType::F64, ScalarType::C32, ScalarType::C64};
}

/// For a routine that defines negative increments.
constexpr LayoutRules backward(LayoutRules rules) {
  rules.backward_vectors = true;
  return rules;
}

/// For a call that has no equivalent on the transposes.
constexpr LayoutRules by_columns(LayoutRules rules) {
  rules.column_major = true;
  return rules;
}

}  // namespace vclcheck::column_major
