#pragma once

#include "harness/suite/own_library.hpp"
#include "harness/targets/launcher.hpp"

namespace vclcheck::own {

/// The headers that its kernels include, and the files among its programs' words. What is named by
/// an absolute path is taken to be on the other machine already.
UsersFiles files_to_send(const Library& library);

}  // namespace vclcheck::own
