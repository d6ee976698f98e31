#pragma once

#include <cstddef>

#include "backends/worker/device.hpp"

/// Contracts and placements, as the arguments of a library in the style of the Fortran BLAS. Each
/// library that uses this folder defines the functions of this file for its API.
namespace vclcheck::column_major {

std::byte* address_of(const Memory& memory);

/// Runs of bytes that begin `pitch` bytes apart.
struct Runs {
  std::byte* start;
  std::size_t pitch;
};

/// `length` and `count` are not zero.
void copy_runs(Runs from, Runs to, std::size_t length, std::size_t count);
void zero_runs(Runs runs, std::size_t length, std::size_t count);

}  // namespace vclcheck::column_major
