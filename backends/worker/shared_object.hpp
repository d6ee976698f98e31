#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

#include "backends/worker/adapter.hpp"

namespace vclcheck {

/// A library that is loaded at run time. It stays loaded, since few survive unloading.
class SharedObject {
 public:
  /// The first of `names` that loads. Otherwise throws adapter::Missing, which ends in `remedy`.
  SharedObject(const std::vector<std::string>& names, const std::string& remedy) {
    std::string first_error;
    for (const std::string& name : names) {
      handle_ = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) return;
      if (first_error.empty()) first_error = ::dlerror();
    }
    throw adapter::Missing(first_error + "; " + remedy);
  }

  /// Null if it has no such function.
  template <typename Function>
  [[nodiscard]] Function* find(const std::string& symbol) const {
    return reinterpret_cast<Function*>(::dlsym(handle_, symbol.c_str()));
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace vclcheck
