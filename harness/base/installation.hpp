#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

/// Where the program's other parts lie. The build tree is laid out like an install.
namespace vclcheck::installation {

inline std::filesystem::path program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// Above the folder of the program, or of the shared library that holds this code.
std::filesystem::path root();

inline std::filesystem::path data() {
  return root() / "share/vclcheck";
}

inline std::filesystem::path cases() {
  return data() / "cases";
}

inline std::filesystem::path known_issues() {
  return cases() / "known-issues";
}

inline std::filesystem::path helpers() {
  return root() / "libexec/vclcheck";
}

inline std::filesystem::path worker(const std::string& name) {
  const char* chosen = std::getenv("VCLCHECK_WORKER_DIR");
  return (chosen != nullptr ? chosen : helpers()) / ("vclcheck-worker-" + name);
}

}  // namespace vclcheck::installation
