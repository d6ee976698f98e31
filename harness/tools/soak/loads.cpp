#include "harness/tools/soak/loads.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/engine/admission.hpp"
#include "protocol/ops/products.hpp"
#include "reference/fast/parallel.hpp"
#include "reference/generators/random.hpp"
#include "reference/problem.hpp"

namespace vclcheck {
namespace {

using Work = contract::SoakLoad::Work;

// Primes, so that an address that is off by a power of two meets another value.
constexpr Extent kPeriod{61, 67, true};

Buffer pattern_of(contract::Role role, const Array& values) {
  return {role, values.type, contract::packed_matrix(values.extent.rows, values.extent.cols),
          values.bytes};
}

/// A result that fills a block, as square as powers of two allow.
contract::SoakLoad filling(std::size_t block_bytes, ScalarType type, Work work) {
  const std::size_t elements = block_bytes / size_of(type);
  std::size_t m = 1;
  while (4 * m * m <= elements) m *= 2;
  return {0, work, m, elements / m, 0};
}

NamedCase pattern_case(ScalarType type, std::size_t k, const char* generator) {
  const std::string text = fmt::format(
      "[[case]]\nname = 'gemm'\nop = 'gemm'\ntype = '{0}'\nm = {1}\nn = {2}\nk = {3}\n"
      "a = {{ gen = '{4}' }}\nb = {{ gen = '{4}' }}\n",
      name_of(type), kPeriod.rows, kPeriod.cols, k, generator);
  return parse_cases(text, {"soak.toml", "soak"}).at(0);
}

/// Nothing, if the bound would not guarantee a digit of every element.
std::optional<LoadInput> product_input(const Case& c, const Target& target, std::uint64_t seed) {
  Check check = std::move(prepare(c, seed, target.library.habits).checks.front());
  const Array best = rounded(check.reference, c.type, kPeriod);
  if (!check.inconclusive.empty() || !check.waived.empty() ||
      !(measure(check, best, arithmetic_of(target.device, c.type)).admitted < 0.1)) {
    return std::nullopt;
  }
  const Inputs inputs = make_inputs(c, seed);
  return LoadInput{{pattern_of(contract::kA, inputs.at(contract::kA).values),
                    pattern_of(contract::kB, inputs.at(contract::kB).values)},
                   std::move(check)};
}

/// Small integers show a lost term that a bound could hide. Then full mantissas switch the most
/// bits, which draws the most power.
void add_product_inputs(Load& load, const Target& target, std::uint64_t seed) {
  // Tensor cores need longer sums to keep the comparison's share of the time small.
  std::size_t& k = load.call.k = is_short(load.type) ? 2 * load.call.m : load.call.n;
  for (; k > 0; k /= 2) {
    const auto input = [&](const char* generator) {
      return product_input(pattern_case(load.type, k, generator).content, target, seed);
    };
    std::optional<LoadInput> full = input(is_integer(load.type) ? "integers" : "uniform");
    std::optional<LoadInput> exact = full ? input("integers") : std::nullopt;
    if (!exact) continue;
    load.inputs.push_back(std::move(*exact));
    if (!is_integer(load.type)) load.inputs.push_back(std::move(*full));
    return;
  }
  load.lack = "no product in this type has a bound that guarantees a digit";
}

Load move_load(const char* name, Work work, std::size_t block_bytes, std::uint64_t seed,
               std::uint32_t inverted_bits) {
  Array bits(ScalarType::U32, kPeriod);
  Random random(seed);
  for (std::size_t i = 0; i < kPeriod.count(); ++i)
    bits.put(i, static_cast<std::uint32_t>(random.bits()) ^ inverted_bits);
  return {fmt::format("soak/{}/u32", name),
          bits.type,
          filling(block_bytes, bits.type, work),
          {{{pattern_of(contract::kA, bits)}, same_values(widened(bits))}}};
}

/// With whether a product of the type copies its operands.
std::map<ScalarType, bool> product_types(const Library& library) {
  std::map<ScalarType, bool> types;
  for (const Offer& offer : library.offers) {
    if (offer.op != contract::Gemm::kName) continue;
    for (const ScalarType type : offer.types) types.emplace(type, offer.copies_operands);
  }
  return types;
}

}  // namespace

double Load::operations() const {
  return (is_complex(type) ? 8 : 2) * static_cast<double>(call.m * call.n * call.k);
}

std::uint64_t Load::device_bytes() const {
  if (inputs.empty()) return 0;
  const std::size_t given = is_product() ? (call.m + call.n) * call.k : call.m * call.n;
  return (given + call.m * call.n) * size_of(type);
}

bool has_products(const Library& library) {
  return !product_types(library).empty();
}

std::vector<Load> loads_for(const BoundTarget& target, std::size_t block_bytes,
                            std::uint64_t seed) {
  std::vector<Load> loads;
  for (const auto& [type, copies_operands] : product_types(target.library)) {
    const Route admitted = admission(pattern_case(type, 1, "integers"), target, {});
    if (admitted.is_absent) continue;
    loads.push_back(Load{fmt::format("soak/gemm/{}", name_of(type)),
                         type,
                         filling(block_bytes, type, Work::Product),
                         {},
                         admitted.lack,
                         copies_operands});
  }
  fast::parallel_for(loads.size(), [&](std::size_t i) {
    if (loads[i].lack.empty()) add_product_inputs(loads[i], target, seed);
  });
  // Between them, the two copies put both values into every bit of the memory.
  loads.push_back(move_load("copy", Work::Copy, block_bytes, seed, 0));
  loads.push_back(move_load("inverted-copy", Work::Copy, block_bytes, seed, ~0U));
  loads.push_back(move_load("transfer", Work::Transfer, block_bytes, seed + 1, 0));
  for (std::size_t i = 0; i < loads.size(); ++i) loads[i].call.load = i;
  return loads;
}

Verification verify(const Load& load, const LoadInput& input, const Bytes& result,
                    const DeviceInfo& device) {
  const auto [m, n] = std::pair(load.call.m, load.call.n);
  const std::size_t size = size_of(load.type);
  if (result.size() != m * n * size) return {{}, "the result has the wrong size"};
  // What a period at the edge lacks is left from the one before.
  Array period = rounded(input.check.reference, load.type, kPeriod);
  std::optional<Measurement> worst;
  for (std::size_t top = 0; top < m; top += kPeriod.rows) {
    for (std::size_t left = 0; left < n; left += kPeriod.cols) {
      bool is_new = !worst;
      for (std::size_t i = 0; i < std::min(kPeriod.rows, m - top); ++i) {
        const std::byte* const row = &result[((top + i) * n + left) * size];
        std::byte* const kept = &period.bytes[i * kPeriod.cols * size];
        const std::size_t bytes = std::min(kPeriod.cols, n - left) * size;
        is_new = is_new || std::memcmp(kept, row, bytes) != 0;
        std::memcpy(kept, row, bytes);
      }
      if (!is_new) continue;
      const Measurement found = measure(input.check, period, arithmetic_of(device, load.type));
      if (!worst || found.ratio > worst->ratio) worst = found;
      if (found.passed()) continue;
      const std::size_t element = found.worst / components_in(load.type);
      return {found, fmt::format("result[{}, {}] is {}, but the reference has {}",
                                 top + element / kPeriod.cols, left + element % kPeriod.cols,
                                 static_cast<double>(period[found.worst]),
                                 static_cast<double>(found.expected))};
    }
  }
  return {worst.value(), ""};
}

}  // namespace vclcheck
