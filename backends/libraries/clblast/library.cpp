#include "backends/libraries/clblast/library.hpp"

#include <filesystem>

namespace vclcheck::clblast {

const SharedObject& library() {
  static const SharedObject loaded({"libclblast.so.1"},
                                   "install CLBlast (on Debian, libclblast1 or libclblast-dev)");
  return loaded;
}

// CLBlast has no call for it, but its file is named like libclblast.so.1.5.3.
std::string version() {
  Dl_info origin{};
  if (::dladdr(library().find<void>("CLBlastSgemm"), &origin) == 0) {
    throw adapter::Missing("libclblast.so.1 lacks CLBlast's C interface");
  }
  const std::string file = std::filesystem::canonical(origin.dli_fname).filename();
  const std::string mark = ".so.";
  const std::size_t at = file.find(mark);
  return "CLBlast " + (at == std::string::npos ? "in " + file : file.substr(at + mark.size()));
}

}  // namespace vclcheck::clblast
