#pragma once

#include <clblast_c.h>

#include <string>

#include "backends/apis/opencl/context.hpp"

namespace vclcheck::clblast {

/// Such as "CLBlastInvalidLeadDimA (-1016)".
std::string status_text(CLBlastStatusCode status);

/// Follows each call of a routine. Throws Unsupported if a limit that the device declares explains
/// `status`, and an error for any other failure.
void check(const char* routine, CLBlastStatusCode status, const opencl::Context& context);

}  // namespace vclcheck::clblast
