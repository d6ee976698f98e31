#pragma once

#include <CLI/CLI.hpp>

/// What is made from the declarations of the command line, so that it cannot go stale.
namespace vclcheck {

/// Those that the help shows.
std::vector<std::string> command_names(const CLI::App& app);
std::vector<std::string> option_names(const CLI::App& app);

std::string man_page(const CLI::App& app);
std::string bash_completion(const CLI::App& app);

}  // namespace vclcheck
