#include "reference/cases/parameter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <numeric>

namespace vclcheck {
namespace {

/// Two swapped letters count as one edit.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(edits[0].begin(), edits[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    edits[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      edits[i][j] = std::min(
          {edits[i - 1][j - 1] + (same(i, j) ? 0 : 1), edits[i - 1][j] + 1, edits[i][j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

Parameter declared_as(Parameter::Kind kind, std::string name, std::string help,
                      std::optional<Value> fallback, double lowest = 0, double highest = 0) {
  return {std::move(name), std::move(help), kind, std::move(fallback), {}, lowest, highest};
}

std::string quoted_if_text(const Value& value) {
  return std::holds_alternative<std::string>(value) ? "the text \"" + text_of(value) + '"'
                                                    : text_of(value);
}

}  // namespace

Parameter Parameter::flag(std::string name, std::string help, bool fallback) {
  return declared_as(Kind::Flag, std::move(name), std::move(help), fallback);
}

Parameter Parameter::integer(std::string name, std::string help,
                             std::optional<std::int64_t> fallback, double lowest, double highest) {
  return declared_as(Kind::Integer, std::move(name), std::move(help), fallback, lowest, highest);
}

Parameter Parameter::real(std::string name, std::string help, std::optional<double> fallback,
                          double lowest, double highest) {
  return declared_as(Kind::Real, std::move(name), std::move(help), fallback, lowest, highest);
}

Parameter Parameter::scalar(std::string name, std::string help, double fallback) {
  return declared_as(Kind::Element, std::move(name), std::move(help), fallback, -HUGE_VAL,
                     HUGE_VAL);
}

Parameter Parameter::choice(std::string name, std::string help, std::vector<std::string> choices) {
  Parameter parameter =
      declared_as(Kind::Choice, std::move(name), std::move(help), choices.front());
  parameter.choices = std::move(choices);
  parameter.role = Role::Choice;
  return parameter;
}

Parameter Parameter::without_default() && {
  fallback.reset();
  return std::move(*this);
}

Parameter Parameter::as(Role other) && {
  role = other;
  return std::move(*this);
}

Value Parameter::checked(const Value& value) const {
  const auto refusal = [&](const std::string& wanted) {
    return CaseError(name, fmt::format("must be {}, not {}", wanted, quoted_if_text(value)));
  };
  if (kind == Kind::Flag) {
    if (!std::holds_alternative<bool>(value)) throw refusal("true or false");
    return value;
  }
  if (kind == Kind::Choice) {
    std::string text = text_of(value);
    if (std::find(choices.begin(), choices.end(), text) == choices.end()) {
      throw CaseError(name, fmt::format("unknown value '{}'{}", text, suggestion(text, choices)));
    }
    return text;
  }
  if (kind == Kind::Element &&
      (std::holds_alternative<double>(value) || std::holds_alternative<Scalar>(value)))
    return value;
  const auto* whole = std::get_if<std::int64_t>(&value);
  if (whole == nullptr && !std::holds_alternative<double>(value)) throw refusal("a number");
  const double number = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
  if (!std::isfinite(number)) throw refusal("finite");
  if (number < lowest || number > highest) {
    throw refusal(fmt::format("within the limits {} to {}", lowest, highest));
  }
  if (kind != Kind::Integer) return number;
  if (number != std::trunc(number)) throw refusal("a whole number");
  return static_cast<std::int64_t>(number);
}

Parameters complete(const Parameters& given, const std::vector<Parameter>& declared,
                    const std::string& prefix, std::vector<std::string> other_keys) {
  for (const auto& entry : given.values) {
    const auto matches = [&](const Parameter& p) { return p.name == entry.first; };
    if (std::any_of(declared.begin(), declared.end(), matches)) continue;
    for (const Parameter& parameter : declared) other_keys.push_back(parameter.name);
    throw CaseError(prefix + entry.first, "unknown key" + suggestion(entry.first, other_keys));
  }
  Parameters result;
  for (const Parameter& parameter : declared) {
    const auto other = result.values.find(parameter.only_with_name);
    const bool applies =
        parameter.only_with_name.empty() || parameter.only_in_sweeps ||
        (other != result.values.end() && other->second == parameter.only_with_value);
    if (!given.has(parameter.name)) {
      if (applies && parameter.fallback) result.values[parameter.name] = *parameter.fallback;
      continue;
    }
    if (!applies) {
      const Value& needed = parameter.only_with_value;
      throw CaseError(
          prefix + parameter.name,
          fmt::format(std::holds_alternative<bool>(needed) ? "applies only with {} = {}"
                                                           : "applies only with {} = \"{}\"",
                      parameter.only_with_name, text_of(needed)));
    }
    try {
      result.values[parameter.name] = parameter.checked(given.values.at(parameter.name));
    } catch (const CaseError& error) {
      throw CaseError(prefix + error.key, error.what());
    }
  }
  return result;
}

std::string text_of(const Value& value) {
  return std::visit(
      [](const auto& content) {
        if constexpr (std::is_same_v<decltype(content), const Scalar&>) {
          return fmt::format("{}{:+}i", content.real(), content.imag());
        } else {
          return fmt::format("{}", content);
        }
      },
      value);
}

std::string suggestion(const std::string& word, const std::vector<std::string>& candidates) {
  const std::string* nearest = nullptr;
  std::size_t distance = std::min<std::size_t>(word.size() / 2 + 1, 4);
  for (const std::string& candidate : candidates) {
    if (const std::size_t d = edit_distance(word.substr(0, 64), candidate); d < distance) {
      distance = d;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("; did you mean '{}'?", *nearest);
  return fmt::format("; known are {}", fmt::join(candidates, ", "));
}

}  // namespace vclcheck
