#pragma once

#include <string>

namespace vclcheck {

/// What a run leaves out if the device is a MIG instance, which NVIDIA names like
/// "NVIDIA A100-SXM4-40GB MIG 1g.5gb". Empty for any other device.
inline std::string unchecked_under_mig(const std::string& device_name) {
  const std::size_t at = device_name.find(" MIG ");
  if (at == std::string::npos) return "";
  return "this is one" + device_name.substr(at) +
         " instance, so the card's other instances and the rest of its cores and memory are not "
         "checked; CUDA_VISIBLE_DEVICES=MIG-UUID selects another";
}

}  // namespace vclcheck
