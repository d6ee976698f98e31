#pragma once

#include <array>
#include <optional>
#include <string>

#include "harness/base/status.hpp"
#include "reference/judge/judge.hpp"

namespace vclcheck {

using Flaw = Verdict::Flaw;

inline constexpr std::array<std::string_view, 10> kFlawNames{
    "",          "inaccurate", "wrong_value", "not_finite", "unexpected",
    "malformed", "damage",     "unwritten",   "other_bits", "hazard"};

constexpr std::string_view name_of(Flaw flaw) {
  return kFlawNames.at(static_cast<std::size_t>(flaw));
}

/// None for an unknown name.
constexpr Flaw flaw_named(std::string_view name) {
  for (std::size_t i = 0; i < kFlawNames.size(); ++i) {
    if (kFlawNames.at(i) == name) return static_cast<Flaw>(i);
  }
  return Flaw::None;
}

/// How one run went wrong.
struct Symptom {
  Status status = Status::Skip;
  // Of a wrong result:
  Flaw flaw = Flaw::None;
  std::string check{};  ///< The first that failed.
  std::optional<double> rel_error{};
  // Of a breakdown:
  std::string signal{};   ///< Such as SIGSEGV.
  std::string message{};  ///< The error's text, or what was printed before a crash.
};

}  // namespace vclcheck
