#include "harness/base/installation.hpp"

#include <dlfcn.h>
#include <link.h>

namespace vclcheck::installation {
namespace {

std::filesystem::path file_of_this_code() {
  Dl_info info{};
  link_map* object = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&root), &info, reinterpret_cast<void**>(&object),
            RTLD_DL_LINKMAP);
  // The program itself has no name there.
  return object == nullptr || *object->l_name == 0 ? program()
                                                   : std::filesystem::canonical(object->l_name);
}

}  // namespace

std::filesystem::path root() {
  static const std::filesystem::path found = file_of_this_code().parent_path().parent_path();
  return found;
}

}  // namespace vclcheck::installation
