#include "backends/libraries/blas/installation.hpp"

#include <unistd.h>

#include <sstream>

namespace vclcheck::blas {
namespace {

Installation loaded;

std::vector<std::string> in_each_precision(const std::vector<std::string>& stems) {
  std::vector<std::string> names;
  for (const std::string& stem : stems) {
    for (const char letter : {'d', 's', 'z', 'c'}) names.push_back(letter + stem);
  }
  return names;
}

void take_from(const SharedObject& shared) {
  if (!loaded.blas) {
    loaded.blas = Object::with_any_of(
        in_each_precision({"gemm", "gemv", "trsm", "axpy", "scal", "dot", "nrm2"}), shared);
  }
  if (auto lapack = Object::with_any_of(in_each_precision({"getrf", "potrf", "geqrf"}), shared))
    loaded.lapack = std::move(lapack);
}

void load_the_systems() {
  take_from({{"libblas.so.3"},
             "install a BLAS, such as Debian's libblas3 and liblapack3, or libopenblas0"});
  try {
    take_from({{"liblapack.so.3"}, "install Debian's liblapack3 or libopenblas0"});
  } catch (const adapter::Missing& lack) {
    loaded.without_lapack = lack.what();
  }
}

void load_paths(const std::string& paths) {
  std::istringstream list(paths);
  for (std::string path; std::getline(list, path, ':');) {
    // To dlopen, an empty name is the worker itself, and a bare one never a file in this folder.
    if (path.empty()) throw std::invalid_argument("blas=" + paths + " has an empty path");
    if (path.find('/') == std::string::npos && ::access(path.c_str(), F_OK) == 0)
      path.insert(0, "./");
    take_from(
        {{path}, "blas=PATH takes a shared object, as from Debian's libblas3 or libopenblas0"});
  }
  loaded.without_lapack = "name a LAPACK too, as in blas=BLAS:LAPACK";
}

}  // namespace

void load_installation(const std::string& setting) {
  setting.empty() ? load_the_systems() : load_paths(setting);
  if (!loaded.blas && !loaded.lapack) {
    throw adapter::Missing((setting.empty() ? "libblas.so.3" : setting) +
                           " has no routine of the Fortran BLAS or LAPACK, such as dgemm_");
  }
}

const Installation& installation() {
  return loaded;
}

}  // namespace vclcheck::blas
