#include "protocol/device_id.hpp"

#include <cctype>
#include <map>
#include <set>
#include <sstream>

namespace vclcheck {

std::string slug(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (std::isalnum(code) != 0) {
      result += static_cast<char>(std::tolower(code));
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  if (!result.empty() && result.back() == '-') result.pop_back();
  return result;
}

std::string without_backend_names(std::string label) {
  constexpr std::array<std::string_view, kBackends.size()> kShort{"ocl", "cu", "omp"};
  for (std::string before; before != label;) {
    before = label;
    for (std::size_t i = 0; i < kBackends.size(); ++i) {
      const std::size_t at = label.find(kBackends.at(i));
      if (at != std::string::npos) label.replace(at, kBackends.at(i).size(), kShort.at(i));
    }
  }
  return label;
}

std::string without_parentheses(std::string_view name) {
  std::string result;
  int depth = 0;
  for (const char c : name) {
    if (c == '(') ++depth;
    if (depth == 0) result += c;
    if (c == ')' && depth > 0) --depth;
  }
  return result;
}

std::string make_device_id(std::string_view backend, std::string_view description) {
  std::string id(backend);
  std::set<std::string> seen(kBackends.begin(), kBackends.end());
  std::istringstream words(without_parentheses(description));
  for (std::string word; words >> word;) {
    word = slug(word);
    if (!word.empty() && seen.insert(word).second) id += '-' + without_backend_names(word);
  }
  return id;
}

void number_equal_ids(std::vector<DeviceInfo>& devices) {
  std::map<std::string, int> seen;
  for (DeviceInfo& device : devices) {
    const int number = ++seen[device.id];
    if (number > 1) device.id += '-' + std::to_string(number);
  }
}

}  // namespace vclcheck
