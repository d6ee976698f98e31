#include "backends/libraries/blas/installation.hpp"

#include <unistd.h>

#include <sstream>

#include "protocol/system/system.hpp"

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

/// Notes whether `lapack` calls `blas`, and then requires that they agree on integers.
void join(Object& lapack, const Object& blas, bool prefers_its_own) {
  const bool has_its_own = lapack.routine(blas.landmark()) != nullptr;
  if (!has_its_own) lapack.take_conventions_of(blas);
  loaded.lapack_calls_this_blas = !(has_its_own && prefers_its_own);
  if (loaded.lapack_calls_this_blas &&
      lapack.conventions().wide_integers != blas.conventions().wide_integers) {
    throw std::invalid_argument(
        "of this BLAS and this LAPACK, one has 32-bit integers and the other 64-bit ones");
  }
}

void load_paths(const std::string& paths) {
  std::istringstream list(paths);
  for (std::string path; std::getline(list, path, ':');) {
    // To dlopen, an empty name is the worker itself, and a bare one never a file in this folder.
    if (path.empty()) throw std::invalid_argument("blas=" + paths + " has an empty path");
    if (path.find('/') == std::string::npos && ::access(path.c_str(), F_OK) == 0)
      path.insert(0, "./");
    // The routines of an earlier LAPACK, such as OpenBLAS's, must not replace those of this one.
    const bool follows_a_lapack = loaded.lapack.has_value();
    const bool follows_a_blas = loaded.blas.has_value();
    take_from(
        {{path},
         "blas=PATH takes a shared object, as from Debian's libblas3 or libopenblas0",
         (list.eof() ? RTLD_LOCAL : RTLD_GLOBAL) | (follows_a_lapack ? os::kOwnSymbolsFirst : 0)});
    if (follows_a_blas && loaded.lapack && loaded.lapack->is_named_like(*loaded.blas))
      join(*loaded.lapack, *loaded.blas, follows_a_lapack);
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
