#pragma once

#include <cstring>
#include <string>

namespace vclcheck {

/// Such as "was killed by SIGSEGV (Segmentation fault)".
inline std::string signal_ending(int number) {
  const char* name = ::sigabbrev_np(number);
  if (name == nullptr) return "was killed by signal " + std::to_string(number);
  return std::string("was killed by SIG") + name + " (" + ::sigdescr_np(number) + ")";
}

}  // namespace vclcheck
