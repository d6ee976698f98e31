#pragma once

#include "backends/worker/unsupported.hpp"

/// The options of the BLAS, with the letters that Fortran takes for them.
namespace vclcheck::column_major {

enum class Op : char { None = 'N', Transpose = 'T', Adjoint = 'C' };
enum class Uplo : char { Lower = 'L', Upper = 'U' };
enum class Side : char { Left = 'L', Right = 'R' };
enum class Diag : char { Stored = 'N', Unit = 'U' };

inline Op op_for(bool transposed, bool conjugated) {
  if (transposed) return conjugated ? Op::Adjoint : Op::Transpose;
  if (conjugated)
    throw Unsupported("these layouts need a conjugate that is not transposed, which the BLAS lack");
  return Op::None;
}

}  // namespace vclcheck::column_major
