#pragma once

#include <vector>

#include "reference/fast/multiply.hpp"

/// Recursive LU in working precision. Each element receives its updates one by one in the order of
/// the textbook algorithm, so the rounding errors are of that algorithm's size.
namespace vclcheck::fast {

/// Overwrites the square `a` with L and U. With `order`, it pivots and permutes that list too.
template <typename T>
void factorize(Block<T> a, std::vector<std::size_t>* order);

/// Overwrites `b` with the solution of L U x = b.
template <typename T>
void substitute(Block<T> factors, Block<T> b);

}  // namespace vclcheck::fast
