#pragma once

#include "harness/base/json.hpp"
#include "harness/results/comparison.hpp"
#include "harness/results/report.hpp"

/// Results as strangers may see them: without absolute paths, and without the host's name.
namespace vclcheck {

/// A text that arose on this machine.
std::string published(const std::string& text, const std::string& host);

/// A target of this machine.
TestedTarget published(TestedTarget target);
Json published_json(const TestedTarget& target);

/// The names of several hosts stay, and so much of libraries' paths as tells them apart.
Report published(Report report);

/// `report` is the later of the two that were compared.
Change published(Change change, const Report& report);

}  // namespace vclcheck
