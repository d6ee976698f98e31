#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

/// Randomness and mathematics from integer and basic IEEE operations alone, which give the same
/// bits on every machine. The standard library's distributions, exp and log do not.
namespace vclcheck {

/// The SplitMix64 finalizer.
constexpr std::uint64_t scrambled(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

class Hash {
 public:
  Hash& add(std::uint64_t word) {
    state_ = scrambled(state_ + word + 0x9E3779B97F4A7C15U);
    return *this;
  }

  template <typename Container, typename Item = typename Container::value_type>
  Hash& add(const Container& items) {
    const std::size_t size = items.size() * sizeof(Item);
    const auto* bytes = reinterpret_cast<const char*>(items.data());
    for (std::size_t at = 0; at < size; at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes + at, std::min<std::size_t>(8, size - at));
      add(word);
    }
    return add(std::uint64_t{size});
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// A seed from which the same values follow. Each draw adds a constant to it.
  [[nodiscard]] std::uint64_t state() const { return state_; }
  std::uint64_t bits() { return scrambled(state_ += 0x9E3779B97F4A7C15U); }
  std::size_t below(std::size_t bound) { return bits() % bound; }
  double sign() { return (bits() & 1U) != 0 ? -1 : 1; }
  double between(double low, double high) {
    const double t = static_cast<double>(bits() >> 11U) * 0x1p-53;
    return low * (1 - t) + high * t;
  }

 private:
  std::uint64_t state_;
};

/// base^t for t in [0, 1], as a product of repeated square roots.
inline double fractional_power(double base, double t) {
  if (t >= 1) return base;
  double result = 1;
  for (int bit = 0; bit < 24 && t > 0; ++bit) {
    base = std::sqrt(base);
    t *= 2;
    if (t >= 1) {
      result *= base;
      t -= 1;
    }
  }
  return result;
}

}  // namespace vclcheck
