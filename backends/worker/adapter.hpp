#pragma once

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "backends/worker/device.hpp"

/// What each folder of libraries/ defines for its worker, beside its implementations.
namespace vclcheck::adapter {

/// The library is not installed, or cannot be loaded. The text names the package that has it.
struct Missing : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Loads the library, and says all about it but its offers. `settings` are the words that the
/// harness makes of the `--library` option. Throws Missing, or std::invalid_argument for a setting.
Library load(const std::vector<std::string>& settings);

Inventory discover();

/// Makes the library compute on the device with this id, or throws.
std::unique_ptr<Device> open(const std::string& id);

/// The declared limit of the device that explains `error`, with the numbers, if there is one.
std::optional<std::string> limit_behind(const std::exception& error, ScalarType type);

}  // namespace vclcheck::adapter
