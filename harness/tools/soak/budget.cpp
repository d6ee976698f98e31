#include "harness/tools/soak/budget.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <map>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/tools/soak/loads.hpp"

namespace vclcheck {
namespace {

constexpr std::uint64_t kMiB = 1U << 20U;
constexpr std::uint64_t kLeastBudget = 16 * kMiB;
constexpr std::uint64_t kDefaultOnCpu = 256 * kMiB;
constexpr double kDefaultShareOfCard = 0.9;
constexpr double kDefaultShareOfHost = 0.5;

std::ptrdiff_t slowness_of(const BoundTarget& target) {
  constexpr std::array<std::string_view, 4> kFastestFirst{"cublas", "clblast", "blas", "viennacl"};
  return std::find(kFastestFirst.begin(), kFastestFirst.end(), target.choice.name) -
         kFastestFirst.begin();
}

/// Zero for a word that is no unit.
double bytes_per(const std::string& unit) {
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
  if (power == 0) return 0;
  const std::string rest = unit.substr(1);
  if (rest == "b") return std::pow(1000, power);
  return rest.empty() || rest == "ib" ? std::pow(1024, power) : 0;
}

bool uses_host_memory(const BoundTarget& target) {
  return target.device.is_cpu || target.device.integrated;
}

bool are_on_one_card(const BoundTarget& a, const BoundTarget& b) {
  return a.host == b.host && (a.device.is_cpu ? a.device.id == b.device.id : a.card() == b.card());
}

/// Intel's tiles and MIG instances are devices of one driver, at one address.
bool are_parts_of_one_card(const BoundTarget& a, const BoundTarget& b) {
  return are_on_one_card(a, b) && a.choice.option == b.choice.option &&
         a.device.backend == b.device.backend && a.device.driver == b.device.driver;
}

}  // namespace

std::vector<BoundTarget> targets_to_soak(const std::vector<BoundTarget>& targets) {
  const auto rank = [&](const BoundTarget& target) {
    const auto is_part = [&](auto& other) { return are_parts_of_one_card(target, other); };
    return std::pair(-std::count_if(targets.begin(), targets.end(), is_part), slowness_of(target));
  };
  std::vector<BoundTarget> chosen;
  for (const BoundTarget& target : targets) {
    if (!has_products(target.library)) {
      throw InputError(
          fmt::format("--library: soak cannot load a device with {}; `run --repeat N` runs its "
                      "cases many times",
                      target.choice.label));
    }
    const BoundTarget* best = nullptr;
    for (const BoundTarget& rival : targets) {
      if (are_on_one_card(target, rival) && (best == nullptr || rank(rival) < rank(*best)))
        best = &rival;
    }
    if (best != nullptr && are_parts_of_one_card(target, *best)) chosen.push_back(target);
  }
  return chosen;
}

std::uint64_t Budget::within(std::uint64_t free) const {
  if (share == 0) return bytes;
  return std::clamp(static_cast<std::uint64_t>(share * static_cast<double>(free)), kLeastBudget,
                    bytes);
}

MemoryWish::MemoryWish(const std::string& text) : text_(text) {
  if (text.empty()) return;
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  const std::string unit = boost::to_lower_copy(boost::trim_copy(std::string(parsed.ptr, end)));
  share_ = unit == "%" ? number / 100 : 0;
  bytes_ = number * bytes_per(unit);
  if (!(share_ > 0 && share_ <= 1) && !(bytes_ > 0 && bytes_ < 1e18)) {
    throw InputError(fmt::format(
        "--memory: '{}' is neither a share of up to 100%, such as 90%, nor a size, such as 256MiB",
        text));
  }
}

std::vector<Budget> MemoryWish::budgets(const std::vector<BoundTarget>& targets) const {
  std::map<std::string, std::uint64_t> guests;
  for (const BoundTarget& target : targets) guests[target.host] += uses_host_memory(target) ? 1 : 0;
  std::vector<Budget> budgets;
  for (const BoundTarget& target : targets) {
    const DeviceInfo& device = target.device;
    const bool is_guest = uses_host_memory(target);
    std::uint64_t whole =
        is_guest ? target.launcher->spare_memory() / guests[target.host] : device.memory_bytes;
    if (device.memory_bytes > 0) whole = std::min(whole, device.memory_bytes);
    const double usual = is_guest ? kDefaultShareOfHost : kDefaultShareOfCard;
    const double share = text_.empty() ? usual : share_;
    auto budget = static_cast<std::uint64_t>(share * static_cast<double>(whole) + bytes_);
    if (text_.empty() && device.is_cpu) budget = std::min(budget, kDefaultOnCpu);
    if (budget > whole || budget < kLeastBudget) {
      throw InputError(fmt::format("--memory: {} would get {}, but can be given from {} to {}",
                                   device.id, bytes_text(static_cast<double>(budget)),
                                   bytes_text(kLeastBudget),
                                   bytes_text(static_cast<double>(whole))));
    }
    budgets.push_back({budget, share});
  }
  return budgets;
}

std::size_t block_bytes(const DeviceInfo& device, std::uint64_t budget) {
  // A card's memory says roughly how fast it is. One product should take well under a second.
  const std::uint64_t suitable =
      device.is_cpu ? std::max(kMiB / 2, budget / 4096) : device.memory_bytes / 512;
  std::size_t bytes = kLeastBudget / 128;
  while (2 * bytes <= std::min({suitable, budget / 128, 128 * kMiB})) bytes *= 2;
  return bytes;
}

}  // namespace vclcheck
