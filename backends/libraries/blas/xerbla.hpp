#pragma once

namespace vclcheck::blas {

/// Throws if the library has refused an argument since the last call. The worker stands in for
/// xerbla, because some libraries' own ends the program with status 0, and others' just returns.
void throw_refused_argument();

}  // namespace vclcheck::blas
