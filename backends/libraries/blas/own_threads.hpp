#pragma once

namespace vclcheck::blas {

/// Whether the loaded BLAS can be told how many threads to use.
bool takes_threads();

}  // namespace vclcheck::blas
