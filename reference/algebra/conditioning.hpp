#pragma once

#include <string>

#include "reference/array.hpp"

namespace vclcheck {

struct Conditioning {
  double number = 0;          ///< norm1(A) norm1(inverse of A); infinite if A is singular.
  std::string pivoting_note;  ///< Empty if elimination without pivoting is stable.
};

/// `a` is real, finite and square.
Conditioning conditioning_of(const Array& a);

}  // namespace vclcheck
