#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages.hpp"

namespace vclcheck {

inline constexpr std::array<std::string_view, 3> kBackends{"opencl", "cuda", "openmp"};

/// Lower-case letters and digits, joined by single dashes.
std::string slug(std::string_view text);

/// Shortens every backend name in `label`, so that `ctest -L BACKEND` cannot match it.
std::string without_backend_names(std::string label);

/// Drops what drivers put in parentheses: compiler and kernel versions, which updates change.
std::string without_parentheses(std::string_view name);

/// `backend`, then the words of `description` without repeats.
std::string make_device_id(std::string_view backend, std::string_view description);

/// Numbers the devices whose driver gives nothing to tell them apart.
void number_equal_ids(std::vector<DeviceInfo>& devices);

}  // namespace vclcheck
