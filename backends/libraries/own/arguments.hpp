#pragma once

#include <functional>

#include "protocol/kernel_numbers.hpp"
#include "protocol/own_code.hpp"

/// Holds a launch's arguments against the kernel's parameters, and gives them their types.
namespace vclcheck::own {

/// A parameter of a compiled kernel.
struct Declared {
  std::optional<KernelValue::Kind> kind;  ///< Buffer, Number or Local, if the driver tells.
  std::string type;                       ///< Without a star and without qualifiers.
  std::string text;
  std::size_t size = 0;  ///< Of a value whose type the user has defined, if it is known.
};

/// For a type as OpenCL C or C++ names it. Null for any other than a number's.
const NumberType* number_type_in_c(const std::string& name);

/// Of a buffer on the device. Where a struct can hold none, it is empty.
using AddressOf = std::function<const void*(const std::string& role)>;

/// The bytes of each number and struct, and none for the others. Throws Mishap if the arguments do
/// not match, and Unsupported if a number does not fit its type.
std::vector<Bytes> argument_bytes(const KernelLaunch& launch, const std::vector<Declared>& declared,
                                  const AddressOf& address_of = {});

[[noreturn]] void refuse_arguments(const KernelLaunch& launch,
                                   const std::vector<Declared>& declared,
                                   const std::string& difference);

}  // namespace vclcheck::own
