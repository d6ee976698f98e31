#include "harness/run/pitfalls.hpp"

#include "reference/cases/operation.hpp"

namespace vclcheck {
namespace {

bool is_chosen(const Case& c, const std::string& name, const std::string& choice) {
  return c.parameters.has(name) && c.parameters.text(name) == choice;
}

/// Where the rows of the sparse operand `a` start.
std::vector<std::uint32_t> row_starts(const Case& c, std::uint64_t seed) {
  return make_inputs(c, seed).at("a").pattern.value().starts;
}

bool first_filled_row_has_one_entry(const Case& c, std::uint64_t seed) {
  const std::vector<std::uint32_t> starts = row_starts(c, seed);
  const auto end_of_row = std::upper_bound(starts.begin(), starts.end(), 0U);
  return end_of_row != starts.end() && *end_of_row == 1;
}

bool last_row_is_empty(const Case& c, std::uint64_t seed) {
  const std::vector<std::uint32_t> starts = row_starts(c, seed);
  return starts.size() > 1 && starts.back() == starts[starts.size() - 2];
}

bool reads_b_by_rows(const Case& c) {
  return c.parameters.flag("trans_b") ||
         is_chosen(c, c.parameters.has("layout_b") ? "layout_b" : "layout", "row");
}

bool has_power_of_two_sizes(const Case& c) {
  const auto is_power = [&](const char* name) {
    return !c.parameters.has(name) ||
           (c.parameters.count(name) & (c.parameters.count(name) - 1)) == 0;
  };
  return is_power("m") && is_power("n");
}

}  // namespace

std::set<std::string> pitfalls_of(const Case& c, std::uint64_t seed, const std::string& backend) {
  const std::string& op = c.operation->name;
  const Parameters& p = c.parameters;
  const bool on_host = backend == "openmp";
  const bool is_coo = is_chosen(c, "format", "coo");
  const std::map<std::string, bool> met{
      {"coo-first-row-of-one", !on_host && is_coo && first_filled_row_has_one_entry(c, seed)},
      {"coo-product-races", on_host && is_coo && op == "spmm" && reads_b_by_rows(c)},
      {"fft-direct", on_host && op == "fft" && !has_power_of_two_sizes(c)},
      {"qr-row-major", op == "qr" && is_chosen(c, "layout", "row") && p.count("n") > 16},
      {"sliced-ell-block-multiple",
       on_host && is_chosen(c, "format", "sliced_ell") && p.count("m") % 32 == 0},
      {"transpose-into-a-range",
       op == "transpose" && !is_chosen(c, "view", "full") && p.count("m") != p.count("n")},
      {"ublas-trailing-empty-rows", is_chosen(c, "source", "ublas") && last_row_is_empty(c, seed)}};
  std::set<std::string> names;
  for (const auto& [name, is_met] : met) {
    if (is_met) names.insert(name);
  }
  return names;
}

std::set<std::string> pitfalls_of(const Case& c, std::uint64_t seed, const Target& target) {
  if (target.library.name != "viennacl") return {};
  return pitfalls_of(c, seed, target.device.backend);
}

}  // namespace vclcheck
