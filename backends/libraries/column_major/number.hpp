#pragma once

#include <array>
#include <cstring>

#include "protocol/parameters.hpp"
#include "protocol/scalar_type.hpp"

namespace vclcheck::column_major {

/// One value on the host, which a routine takes or returns by its address. An integer is an i32, or
/// 0.
class Number {
 public:
  explicit Number(ScalarType type, Scalar value = 0) : size_(size_of(type)) {
    if (is_integer(type)) {
      const auto whole = static_cast<std::int32_t>(value.real());
      std::memcpy(bytes_.data(), &whole, sizeof whole);
      return;
    }
    visit_real(type, [&](auto zero) {
      const std::complex<decltype(zero)> rounded(value);
      std::memcpy(bytes_.data(), &rounded, size_);
    });
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::byte* data() const { return bytes_.data(); }
  std::byte* data() { return bytes_.data(); }

 private:
  alignas(sizeof(Scalar)) std::array<std::byte, sizeof(Scalar)> bytes_{};
  std::size_t size_;
};

}  // namespace vclcheck::column_major
