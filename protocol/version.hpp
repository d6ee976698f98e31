#pragma once

#include <string>

#include "protocol/wire.hpp"

namespace vclcheck {

/// Messages and frames carry it as two digits.
inline constexpr unsigned kProtocolVersion = 7;

[[noreturn]] inline void refuse_version(unsigned other) {
  throw ProtocolError("a message of another version of vclcheck: it has protocol " +
                      std::to_string(other) + ", and this program has protocol " +
                      std::to_string(kProtocolVersion));
}

}  // namespace vclcheck
