#pragma once

#include "backends/libraries/cublas/routine.hpp"
#include "protocol/ops/common.hpp"

namespace vclcheck::cublas {

/// One scalar argument or result, where the case wants it to live.
class PlacedScalar {
 public:
  PlacedScalar(Job& job, contract::Scalars place, const Number& value) : job_(job), value_(value) {
    if (place == contract::Scalars::Host) return;
    on_device_ = job.device().allocate(value.size(), false);
    on_device_->write(0, value.size(), value.data());
  }

  /// Times `call`, which gets the scalar's address, under the pointer mode that fits it.
  void pass_to(const std::function<void(std::byte*)>& call) {
    if (!on_device_) return job_.timed([&] { call(value_.data()); });
    constexpr auto kSetPointerMode = VCLCHECK_ROUTINE(cublasSetPointerMode);
    kSetPointerMode(CUBLAS_POINTER_MODE_DEVICE);
    try {
      job_.timed([&] { call(address_of(*on_device_)); });
    } catch (...) {
      kSetPointerMode(CUBLAS_POINTER_MODE_HOST);
      throw;
    }
    kSetPointerMode(CUBLAS_POINTER_MODE_HOST);
    on_device_->read(0, value_.size(), value_.data());
  }

  [[nodiscard]] const Number& value() const { return value_; }

 private:
  Job& job_;
  Number value_;
  std::unique_ptr<Memory> on_device_;
};

/// Stores as `result` what `call` writes to the address that it gets.
inline void store_scalar(Job& job, contract::Scalars place,
                         const std::function<void(std::byte*)>& call) {
  const Buffer& sent = job.buffer(contract::kResult);
  // It starts as the harness sent it, so that a call which writes nothing shows.
  Number old(sent.type);
  std::memcpy(old.data(), &sent.bytes.at(sent.placement.first() * old.size()), old.size());
  PlacedScalar result(job, place, old);
  result.pass_to(call);
  store(job, contract::kResult, result.value());
}

}  // namespace vclcheck::cublas
