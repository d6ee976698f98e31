#include "backends/libraries/clblast/tuning.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

#include "backends/libraries/clblast/library.hpp"
#include "backends/libraries/clblast/status.hpp"

namespace vclcheck::clblast {
namespace {

std::optional<CLBlastPrecision> precision_named(const std::string& type) {
  static const std::map<std::string, CLBlastPrecision> precisions{
      {"f16", CLBlastPrecisionHalf},
      {"f32", CLBlastPrecisionSingle},
      {"f64", CLBlastPrecisionDouble},
      {"c32", CLBlastPrecisionComplexSingle},
      {"c64", CLBlastPrecisionComplexDouble}};
  const auto found = precisions.find(type);
  return found != precisions.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

Tuning::Tuning(std::string setting) : setting_(std::move(setting)) {
  const auto refusal = [&](const std::string& why) {
    return std::invalid_argument(
        fmt::format("CLBlast's tuning '{}' {}; write KERNEL TYPE KEY=VALUE...", setting_, why));
  };
  std::istringstream words(setting_);
  std::string type;
  words >> kernel_ >> type;
  const auto precision = precision_named(type);
  if (!precision) throw refusal("needs one of the types f16, f32, f64, c32 and c64");
  precision_ = *precision;
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    const auto value = whole_number(std::string_view(word).substr(equals + 1));
    if (equals == 0 || equals == std::string::npos || !value) {
      throw refusal(fmt::format("has '{}', which gives no key a whole number", word));
    }
    parameters_[word.substr(0, equals)] = *value;
  }
  parameters_.erase("PRECISION");  // CLBlast's tuners print it among the parameters.
  if (parameters_.empty()) throw refusal("has no parameter");
}

void Tuning::apply(cl_device_id device) const {
  std::vector<const char*> keys;
  std::vector<std::size_t> values;
  for (const auto& [key, value] : parameters_) {
    keys.push_back(key.c_str());
    values.push_back(value);
  }
  const CLBlastStatusCode status =
      function_named<decltype(CLBlastOverrideParameters)>("CLBlastOverrideParameters")(
          device, kernel_.c_str(), precision_, keys.size(), keys.data(), values.data());
  if (status == CLBlastSuccess) return;
  throw std::runtime_error(fmt::format(
      "CLBlast refuses the tuning '{}' with {}; it needs a kernel of its database, with all the "
      "parameters of that kernel",
      setting_, status_text(status)));
}

}  // namespace vclcheck::clblast
