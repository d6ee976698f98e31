#include "backends/libraries/own/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "backends/worker/unsupported.hpp"
#include "protocol/short_float.hpp"

namespace vclcheck::own {
namespace {

using Kind = KernelValue::Kind;

/// Its text ends the sentence "argument 2, alpha, ...".
struct Mismatch : std::runtime_error {
  explicit Mismatch(const std::string& why = "does not match the kernel's")
      : std::runtime_error(why) {}
};

template <typename T>
Bytes bytes_of(T value, std::size_t size = sizeof(T)) {
  Bytes bytes(size);
  std::memcpy(bytes.data(), &value, size);
  return bytes;
}

Bytes floating_bytes(const Scalar& z, ScalarType type) {
  if (is_short(type)) return bytes_of(short_bits(z.real(), type));
  return visit_real(type, [&](auto zero) {
    using T = decltype(zero);
    return bytes_of(std::array{static_cast<T>(z.real()), static_cast<T>(z.imag())}, size_of(type));
  });
}

bool holds(const NumberType& type, std::int64_t value) {
  if (value < 0 && !type.is_signed) return false;
  const std::size_t bits = type.name == "bool" ? 1 : 8 * type.size - (type.is_signed ? 1 : 0);
  return bits >= 63 || (value >= -(std::int64_t{1} << bits) && value < std::int64_t{1} << bits);
}

Bytes number_bytes(const KernelValue& given, const NumberType& type) {
  const auto* whole = std::get_if<std::int64_t>(&given.number);
  if (type.floating) {
    const Scalar z = whole != nullptr ? Scalar(static_cast<double>(*whole))
                                      : Parameters{{{"", given.number}}}.scalar("");
    if (z.imag() != 0 && !is_complex(*type.floating)) throw Mismatch("is complex");
    return floating_bytes(z, *type.floating);
  }
  if (whole == nullptr) throw Mismatch("is a float, but its type is an integer's");
  if (!holds(type, *whole)) {
    throw Unsupported(
        fmt::format("{} is {}, which does not fit the kernel's {}", given.name, *whole, type.in_c));
  }
  return bytes_of(*whole, type.size);
}

const NumberType& own_type_of(const KernelValue& given) {
  const NumberType* type = number_type_named(given.number_type);
  if (type == nullptr) throw Mismatch("has an unknown type");
  return *type;
}

Bytes bytes_for(const KernelValue& given, const Declared& declared) {
  const NumberType& own = own_type_of(given);
  const NumberType* wanted = number_type_in_c(declared.type);
  if (wanted == nullptr) return number_bytes(given, own);
  // OpenCL has no bf16, so a kernel takes its bits.
  const bool as_bits = own.name == "bf16" && !wanted->floating && wanted->size == 2;
  if (!given.is_forced && !as_bits) return number_bytes(given, *wanted);
  if (!as_bits && (own.size != wanted->size || own.floating != wanted->floating)) throw Mismatch();
  return number_bytes(given, own);
}

/// Null unless it is like int4.
const NumberType* component_of_vector(const std::string& type) {
  const std::size_t digits = type.find_last_not_of("0123456789") + 1;
  return digits < type.size() ? number_type_in_c(type.substr(0, digits)) : nullptr;
}

/// As C lays it out: each field at a multiple of its size.
Bytes struct_bytes(const KernelArgument& given, const Declared& declared,
                   const AddressOf& address_of) {
  const NumberType* component = component_of_vector(declared.type);
  Bytes all;
  std::size_t alignment = 1;
  const auto pad_to = [&](std::size_t step) { all.resize((all.size() + step - 1) / step * step); };
  for (const KernelValue& field : given.fields) {
    if (field.kind != Kind::Number && !address_of)
      throw Mismatch("holds a pointer, which OpenCL does not allow");
    const Bytes bytes =
        field.kind == Kind::Number
            ? bytes_for(field, {{}, std::string(component != nullptr ? component->in_c : ""), ""})
            : bytes_of(field.kind == Kind::Buffer ? address_of(field.role) : nullptr);
    pad_to(bytes.size());
    alignment = std::max(alignment, bytes.size());
    all.insert(all.end(), bytes.begin(), bytes.end());
  }
  // OpenCL's vectors of three take the room of four.
  if (component != nullptr && given.fields.size() == 3 && !address_of) alignment *= 4;
  pad_to(alignment);
  return all;
}

/// Names that the user has defined, vector types and bytes always agree.
bool points_to(const std::string& declared, ScalarType type) {
  const NumberType* pointee = number_type_in_c(declared);
  if (pointee == nullptr || pointee->size == 1 ||
      is_complex(pointee->floating.value_or(ScalarType::F32)))
    return true;
  if (pointee->floating) return pointee->floating == component_of(type);
  return pointee->size == size_of(type) && (is_integer(type) || is_short(type));
}

Bytes passed(const KernelArgument& given, const Declared& declared, const AddressOf& address_of) {
  const Kind kind = given.kind == Kind::Null     ? Kind::Buffer
                    : given.kind == Kind::Struct ? Kind::Number
                                                 : given.kind;
  if (declared.kind.value_or(kind) != kind ||
      (given.kind == Kind::Buffer && !points_to(declared.type, given.type)))
    throw Mismatch();
  if (kind != Kind::Number) return {};
  Bytes bytes = given.kind == Kind::Struct ? struct_bytes(given, declared, address_of)
                                           : bytes_for(given, declared);
  if (declared.size != 0 && declared.size != bytes.size())
    throw Mismatch(
        fmt::format("has {} bytes, but the kernel's has {}", bytes.size(), declared.size));
  return bytes;
}

std::string argument_text(const KernelArgument& argument) {
  const NumberType* number = number_type_named(argument.number_type);
  if (number != nullptr) return fmt::format("{} {}", number->in_c, argument.name);
  if (argument.kind == Kind::Null || argument.kind == Kind::Struct) return argument.name;
  return fmt::format("{}* {}", kernel_type_name(argument.type), argument.name);
}

}  // namespace

const NumberType* number_type_in_c(const std::string& name) {
  static const std::map<std::string, std::string> other_names{{"signed char", "char"},
                                                              {"unsigned char", "uchar"},
                                                              {"unsigned short", "ushort"},
                                                              {"unsigned int", "uint"},
                                                              {"unsigned", "uint"},
                                                              {"unsigned long", "ulong"},
                                                              {"long long", "long"},
                                                              {"unsigned long long", "ulong"},
                                                              {"__half", "half"}};
  const auto other = other_names.find(name);
  for (const NumberType& type : kNumberTypes) {
    if (type.in_c == (other != other_names.end() ? other->second : name)) return &type;
  }
  return nullptr;
}

void refuse_arguments(const KernelLaunch& launch, const std::vector<Declared>& declared,
                      const std::string& difference) {
  std::vector<std::string> ours(launch.arguments.size());
  std::transform(launch.arguments.begin(), launch.arguments.end(), ours.begin(), argument_text);
  std::vector<std::string> theirs(declared.size());
  std::transform(declared.begin(), declared.end(), theirs.begin(), std::mem_fn(&Declared::text));
  throw Mishap(
      Outcome::Refused,
      fmt::format("args: {}\n  args gives:       ({})\n  the kernel takes: {}({})", difference,
                  fmt::join(ours, ", "), launch.entry, fmt::join(theirs, ", ")));
}

std::vector<Bytes> argument_bytes(const KernelLaunch& launch, const std::vector<Declared>& declared,
                                  const AddressOf& address_of) {
  const std::vector<KernelArgument>& given = launch.arguments;
  if (given.size() != declared.size()) {
    refuse_arguments(
        launch, declared,
        fmt::format("has {} arguments, but the kernel takes {}", given.size(), declared.size()));
  }
  std::vector<Bytes> all;
  for (std::size_t i = 0; i < given.size(); ++i) {
    try {
      all.push_back(passed(given[i], declared[i], address_of));
    } catch (const Mismatch& mismatch) {
      refuse_arguments(launch, declared,
                       fmt::format("argument {}, {}, {}", i + 1, given[i].name, mismatch.what()));
    }
  }
  return all;
}

}  // namespace vclcheck::own
