#pragma once

#include <clblast_c.h>

#include <map>
#include <string>

namespace vclcheck::clblast {

/// A user's parameters for one of CLBlast's kernels in one type.
class Tuning {
 public:
  /// Reads "KERNEL TYPE KEY=VALUE...", or throws std::invalid_argument.
  explicit Tuning(std::string setting);

  /// Throws if CLBlast refuses them.
  void apply(cl_device_id device) const;

 private:
  std::string setting_;
  std::string kernel_;
  CLBlastPrecision precision_ = CLBlastPrecisionSingle;
  std::map<std::string, std::size_t> parameters_;
};

}  // namespace vclcheck::clblast
