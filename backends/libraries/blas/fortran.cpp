#include "backends/libraries/blas/fortran.hpp"

#include <cmath>
#include <limits>
#include <tuple>

#include "backends/libraries/blas/xerbla.hpp"

namespace vclcheck::blas {
namespace {

const std::string& name_in(const Family& family, ScalarType type) {
  const std::size_t doubled = component_of(type) == ScalarType::F64 ? 1 : 0;
  return family.names.at((is_complex(type) ? 2 : 0) + doubled);
}

const std::optional<Object>& home_of(const Family& family) {
  return family.part == Family::Part::Blas ? installation().blas : installation().lapack;
}

const Object& object_with(const Family& family, ScalarType type) {
  if (const std::string lack = family.lack(type); !lack.empty()) throw Unsupported(lack);
  return *home_of(family);
}

}  // namespace

Family Family::blas(const std::string& stem) {
  return {Part::Blas, {"s" + stem, "d" + stem, "c" + stem, "z" + stem}};
}

Family Family::lapack(const std::string& stem) {
  return {Part::Lapack, blas(stem).names};
}

Family Family::hermitian(const std::string& stem) {
  return {Part::Lapack, {"ssy" + stem, "dsy" + stem, "che" + stem, "zhe" + stem}};
}

std::string Family::lack(ScalarType type) const {
  const std::string& name = name_in(*this, type);
  const std::optional<Object>& object = home_of(*this);
  if (object && object->routine(name) != nullptr) return "";
  if (part == Part::Blas) return "this BLAS has no " + name;
  return object ? "this LAPACK has no " + name
                : "this BLAS has no LAPACK; " + installation().without_lapack;
}

Routine::Routine(const Family& family, ScalarType type)
    : name_(name_in(family, type)),
      type_(type),
      object_(object_with(family, type)),
      address_(object_.routine(name_)) {}

Routine::Words Routine::words_of(const void* before, Arguments arguments, const void* after) const {
  Words words{};
  std::size_t count = 0;
  const auto add = [&](const void* address) {
    words.at(count++) = reinterpret_cast<std::uintptr_t>(address);
  };
  if (before != nullptr) add(before);
  for (const Argument& argument : arguments) {
    if (!object_.conventions().wide_integers &&
        std::abs(argument.value_) > std::numeric_limits<std::int32_t>::max())
      throw Unsupported("a size is beyond the 32-bit integers of " + name_);
    add(argument.kind_ == Argument::Kind::Address ? argument.address_ : &argument.value_);
  }
  if (after != nullptr) add(after);
  // The length of each string follows all other arguments, by value.
  for (const Argument& argument : arguments) {
    if (argument.kind_ == Argument::Kind::Letter) words.at(count++) = 1;
  }
  return words;
}

// The caller cleans up, so a routine is not harmed by more words than it takes.
template <typename Result>
Result Routine::call(const Words& words) const {
  const auto pass = [&](auto... word) {
    return reinterpret_cast<Result (*)(decltype(word)...)>(address_)(word...);
  };
  if constexpr (std::is_void_v<Result>) {
    std::apply(pass, words);
    throw_refused_argument();
  } else {
    const Result result = std::apply(pass, words);
    throw_refused_argument();
    return result;
  }
}

void Routine::operator()(Arguments arguments) const {
  call<void>(words_of(nullptr, arguments, nullptr));
}

int Routine::info(Arguments arguments) const {
  Index wide = 0;
  call<void>(words_of(nullptr, arguments, &wide));
  const auto status = static_cast<std::int32_t>(wide);
  if (status < 0)
    throw std::runtime_error(name_ + " refused its argument " + std::to_string(-status));
  return status;
}

Index Routine::integer(Arguments arguments) const {
  const Words words = words_of(nullptr, arguments, nullptr);
  return object_.conventions().wide_integers ? call<Index>(words) : call<std::int32_t>(words);
}

Number Routine::real(Arguments arguments) const {
  const Words words = words_of(nullptr, arguments, nullptr);
  const ScalarType type = component_of(type_);
  const bool as_double = type == ScalarType::F64 || object_.conventions().floats_return_as_doubles;
  return Number(type, as_double ? call<double>(words) : call<float>(words));
}

Number Routine::complex(Arguments arguments) const {
  if (object_.conventions().complex_returns_by_argument) {
    Number result(type_);
    call<void>(words_of(result.data(), arguments, nullptr));
    return result;
  }
  const Words words = words_of(nullptr, arguments, nullptr);
  return Number(type_, type_ == ScalarType::C64 ? call<Scalar>(words)
                                                : Scalar(call<std::complex<float>>(words)));
}

Scratch workspace_as_answered(const Job& job, ScalarType type, const Number& answer) {
  const Index length = visit_real(type, [&](auto value) {
    std::memcpy(&value, answer.data(), sizeof value);
    // A float may have rounded a long length down.
    return static_cast<Index>(std::nextafter(value, 2 * value));
  });
  return {job, type, std::max<Index>(length, 1)};
}

}  // namespace vclcheck::blas
