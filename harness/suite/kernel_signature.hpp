#pragma once

#include <string>
#include <vector>

/// The kernels of an OpenCL or CUDA source, as far as its text tells without a compiler.
namespace vclcheck::own {

struct KernelParameter {
  std::string text;  ///< As it is declared.
  std::string name;
  bool is_pointer = false;
  bool is_const = false;
  bool is_local = false;
};

struct KernelSignature {
  std::string name;
  std::vector<KernelParameter> parameters;
  bool is_template = false;
};

std::vector<KernelSignature> kernels_in(const std::string& source);

}  // namespace vclcheck::own
