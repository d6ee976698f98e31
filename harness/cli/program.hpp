#pragma once

namespace vclcheck {

/// Does what the command line says, and gives the exit code.
int run_program(int argc, char** argv);

}  // namespace vclcheck
