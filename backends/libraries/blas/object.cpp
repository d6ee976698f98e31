#include "backends/libraries/blas/object.hpp"

#include <array>
#include <cstdint>

// Conventions are found by calls that are harmless under either of them.
namespace vclcheck::blas {
namespace {

constexpr std::array<Naming, 6> kNamings{{{"", "_", ""},
                                          {"", "_64_", "64_"},
                                          {"scipy_", "_", ""},
                                          {"scipy_", "_64_", "64_"},
                                          {"", "_64", "_64"},
                                          {"", "", ""}}};

using Word = const void*;
constexpr std::int64_t kOne = 1;

bool has_wide_integers(const Object& object, const Naming& naming) {
  auto* const copy = object.routine<void(Word, Word, Word, void*, Word)>("dcopy");
  if (copy == nullptr) return *naming.c_suffix != '\0';
  // Negative in 64 bits, and 1 in its low 32.
  const std::int64_t length = 1 - (kOne << 32);
  const double source = 1;
  double target = 0;
  copy(&length, &source, &kOne, &target, &kOne);
  return target == 0;
}

bool returns_floats_as_doubles(const Object& object) {
  auto* const dot = object.routine<double(Word, Word, Word, Word, Word)>("sdot");
  // A float 9 leaves bits in the low half of the register, where a double 9 has none.
  const float three = 3;
  return dot != nullptr && dot(&kOne, &three, &kOne, &three, &kOne) == 9;
}

bool returns_complex_by_argument(const Object& object) {
  auto* const dot = object.routine<void(void*, Word, Word, Word, Word, Word)>("zdotu");
  if (dot == nullptr) return false;
  // Either a length of 0, or the place for the sum of no terms.
  std::array<double, 2> first{0, 1};
  const std::int64_t none = 0;
  dot(first.data(), &none, &kOne, &kOne, &kOne, &kOne);
  return first[1] == 0;
}

}  // namespace

Object::Object(const SharedObject& shared, Naming naming, std::string landmark)
    : shared_(shared), naming_(naming), landmark_(std::move(landmark)) {
  conventions_ = {has_wide_integers(*this, naming), returns_floats_as_doubles(*this),
                  returns_complex_by_argument(*this)};
}

std::optional<Object> Object::with_any_of(const std::vector<std::string>& routines,
                                          const SharedObject& shared) {
  for (const std::string& routine : routines) {
    for (const Naming& naming : kNamings) {
      if (shared.find<void>(naming.prefix + routine + naming.fortran_suffix) != nullptr)
        return Object(shared, naming, routine);
    }
  }
  return std::nullopt;
}

}  // namespace vclcheck::blas
