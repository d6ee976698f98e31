// In place of programs.cpp, where there is no POSIX.
#include "backends/libraries/own/offer.hpp"
#include "backends/worker/unsupported.hpp"

namespace vclcheck::own {

void run_program(Job& /*job*/) {
  throw Unsupported("on Windows, only kernels can be checked, and no programs");
}

Library load_own(const std::vector<std::string>& /*settings*/) {
  return {contract::OwnCode::kName};
}

}  // namespace vclcheck::own
