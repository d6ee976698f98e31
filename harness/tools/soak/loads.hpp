#pragma once

#include "harness/results/report.hpp"
#include "harness/targets/bound_target.hpp"
#include "protocol/ops/soak.hpp"
#include "reference/judge/check.hpp"

/// The work of `soak`, and its right answers. Large inputs repeat small patterns, so a result
/// repeats the patterns' own, which the host can compute.
namespace vclcheck {

struct LoadInput {
  std::vector<Buffer> patterns;
  Check check;  ///< Of one period of the result.
};

struct Load {
  std::string id;
  ScalarType type;
  contract::SoakLoad call;
  /// Each is verified once, and the last stays on the device. Empty if the device has a `lack`.
  std::vector<LoadInput> inputs{};
  std::string lack{};
  bool copies_operands = false;  ///< As in Offer.

  [[nodiscard]] bool is_product() const { return call.work == contract::SoakLoad::Work::Product; }
  /// Of one result.
  [[nodiscard]] double operations() const;
  /// Of its inputs and its first result.
  [[nodiscard]] std::uint64_t device_bytes() const;
};

/// Whether its worker can make the products.
bool has_products(const Library& library);

/// A product in each type that the library has, two copies and a transfer.
std::vector<Load> loads_for(const BoundTarget& target, std::size_t block_bytes, std::uint64_t seed);

struct Verification {
  Measurement measurement;  ///< Of the worst period.
  std::string flaw;         ///< Empty if the result is right.
};

/// Holds every element of a first result against the host's reference.
Verification verify(const Load& load, const LoadInput& input, const Bytes& result,
                    const DeviceInfo& device);

}  // namespace vclcheck
