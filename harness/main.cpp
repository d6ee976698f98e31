#include "harness/cli/program.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/interruption.hpp"

int main(int argc, char** argv) {
  auto code = static_cast<int>(vclcheck::ExitCode::BadInput);
  try {
    vclcheck::occupy_standard_descriptors();
    code = vclcheck::run_program(argc, argv);
  } catch (const std::exception& error) {
    vclcheck::complain(error.what());
  }
  vclcheck::leave_if_interrupted();
  return code;
}
