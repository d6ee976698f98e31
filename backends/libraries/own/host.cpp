// A user's programs, where they name no device.

#include "backends/apis/host/devices.hpp"
#include "backends/apis/host/heap.hpp"
#include "backends/libraries/own/offer.hpp"

namespace vclcheck::own {
namespace {

void run_own(Job& job, const contract::OwnCode& /*call*/) {
  run_program(job);
}

const Implementation kOffer(whatever_is_sent, run_own);

}  // namespace
}  // namespace vclcheck::own

namespace vclcheck::adapter {

Library load(const std::vector<std::string>& settings) {
  return own::load_own(settings);
}

Inventory discover() {
  return host::discover();
}

std::unique_ptr<Device> open(const std::string& id) {
  return host::open_with_heap(id);
}

std::optional<std::string> limit_behind(const std::exception& /*error*/, ScalarType /*type*/) {
  return std::nullopt;
}

}  // namespace vclcheck::adapter
