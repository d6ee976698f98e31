// ViennaCL holds its matrix product against the device's limits itself, and does not say which one
// is exceeded.

#include <cstring>

#include <viennacl/matrix.hpp>

#include "backends/libraries/viennacl/offers.hpp"
#include "backends/libraries/viennacl/opencl/limits.hpp"
#include "backends/worker/adapter.hpp"

namespace vclcheck::adapter {
namespace {

namespace generator = viennacl::device_specific;

/// After its first refusal, the generator only misses the kernels that it did not make.
bool is_from_generator(const std::exception& error) {
  return dynamic_cast<const generator::generator_not_supported_exception*>(&error) != nullptr ||
         std::strstr(error.what(), "Generator: Key not found") != nullptr;
}

template <typename T>
std::optional<std::string> excess_of_product(char a_transposed, char b_transposed) {
  const auto& p = generator::builtin_database::matrix_product_params<T>(
      viennacl::ocl::current_device(), a_transposed, b_transposed);
  std::size_t tiles = 0;
  if (p.A_fetching_policy == generator::FETCH_FROM_LOCAL) tiles += std::size_t{p.kL} * (p.mL + 1);
  if (p.B_fetching_policy == generator::FETCH_FROM_LOCAL) tiles += std::size_t{p.nL} * (p.kL + 1);
  return backend::excess_over_device({p.local_size_0, p.local_size_1}, tiles * sizeof(T));
}

}  // namespace

std::optional<std::string> limit_behind(const std::exception& error, ScalarType type) {
  if (!is_from_generator(error)) return std::nullopt;
  for (const char* form : {"NN", "TN", "NT", "TT"}) {
    const std::optional<std::string> excess = ops::with_number(
        type, [&](auto zero) { return excess_of_product<decltype(zero)>(form[0], form[1]); });
    if (excess) return "ViennaCL's matrix product " + *excess;
  }
  return std::nullopt;
}

}  // namespace vclcheck::adapter
