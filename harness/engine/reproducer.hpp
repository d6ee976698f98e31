#pragma once

#include "harness/engine/examination.hpp"

namespace vclcheck {

inline constexpr const char* kOwnValuesWarning =
    "This folder holds your own input values. Make sure that you may share them.";

/// Where the values of a case come from. Those of the shipped cases count as generated.
enum class ValueSource { Generated, User };

/// A reproducer's values are generated ones as long as they are those that it was written with.
ValueSource source_of_values(const NamedCase& named, const Result& result);
/// Of a variant that was shrunk from a case with values of the `original` kind.
ValueSource source_of_values(const Case& variant, ValueSource original);

/// The first line of what is to be published, with its end; empty for generated values.
std::string privacy_warning(ValueSource values);

/// Fills a new `folder` with all that is needed to see the failure again on another machine, and
/// with no absolute path or host name. Throws Interrupted only before it has made the folder.
void write_reproducer(const std::filesystem::path& folder, const PreparedCase& prepared,
                      const Examination& examination, const BoundTarget& target,
                      ValueSource values);

/// Runs the case again where its file is.
std::string rerun_command(const PreparedCase& prepared, const BoundTarget& target);

}  // namespace vclcheck
