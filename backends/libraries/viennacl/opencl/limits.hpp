#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace vclcheck::backend {

/// The number of work-items in each dimension of a work-group.
using GroupShape = std::vector<std::size_t>;

/// The largest one-dimensional work-group that the selected device allows; at least 1.
std::size_t largest_group(std::size_t local_bytes_per_item);

// Each names the declared limit that such a work-group exceeds, with the numbers.
std::optional<std::string> excess_over_device(const GroupShape& group, std::size_t local_bytes);
std::optional<std::string> excess_of_kernel(cl_kernel kernel, const GroupShape& group);

}  // namespace vclcheck::backend
