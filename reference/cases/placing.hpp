#pragma once

#include "reference/cases/parameter.hpp"
#include "reference/layout.hpp"

/// The parameters that every operation takes: its sizes, and where its operands lie.
namespace vclcheck {

inline constexpr const char* kPastBytes = "past_bytes";
inline constexpr const char* kCallers = "callers";
inline constexpr const char* kThreads = "threads";

inline constexpr std::array<const char*, 3> kSizeKeys{"m", "n", "k"};

const std::vector<Parameter>& common_parameters();

/// For the case's operand number `ordinal`.
Wish wish_of(const Parameters& parameters, std::size_t ordinal);
/// The same for an operand that is only written.
Wish wish_for_output(const Parameters& parameters, Wish wish);

/// What the case asks for that the rules do not allow; empty if nothing.
std::string lack_in_layout(const Parameters& parameters, const LayoutRules& rules);
/// Likewise for the threads that it asks for.
std::string lack_in_calling(const Parameters& parameters, const Library& library);

}  // namespace vclcheck
