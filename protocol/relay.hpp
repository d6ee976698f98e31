#pragma once

#include <string>

namespace vclcheck {

/// Names the folder that the relay has made for its worker.
inline constexpr const char* kFolderVariable = "VCLCHECK_LINKED_FOLDER";

/// Serves a link on the standard streams, and ends the process with it. The relay calls no driver,
/// so it can tell of its worker's crash, and end one that hangs. It returns only in such a worker.
void relay(const std::string& program);

}  // namespace vclcheck
