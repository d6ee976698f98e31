#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include "harness/targets/binding.hpp"
#include "harness/targets/launcher.hpp"

/// The libraries that `--library` can name, and how their workers are started.
namespace vclcheck {

/// It runs unless others are named, and results that name no library are its own.
inline constexpr std::string_view kDefaultLibrary = "viennacl";

struct WorkerProgram {
  std::string backend;
  std::string name;            ///< What follows `vclcheck-worker-`.
  bool needs_scratch = false;  ///< As in Launch.
};

/// One `--library` option.
struct LibraryChoice {
  std::string name;
  std::vector<WorkerProgram> workers;
  std::string as_given{};
  std::string setting{};                        ///< What follows the =; a path is absolute.
  std::vector<std::string> words{};             ///< The setting as its workers take it.
  std::vector<std::filesystem::path> inputs{};  ///< The files that the setting names.
  /// If there is one: a file of this name, with one of the words on each line, is the same setting.
  std::string portable_file{};
  bool is_optional = false;  ///< Only `all` asked for it.
  std::string option{};      ///< Chooses it again, from any folder.
  std::string label{};
  std::string served_as{};  ///< The name that its workers give.
  std::string version{};    ///< If its workers cannot tell.
  UsersFiles files{};
  bool is_one_code = true;  ///< Its workers share their algorithms, and so their defects.
  std::function<std::shared_ptr<const Binding>(const Target&)> bind = bind_offers;

  [[nodiscard]] bool is_default() const { return name == kDefaultLibrary; }
};

/// In the given order and without repeats; the default for no option. Throws InputError.
std::vector<LibraryChoice> choose_libraries(const std::vector<std::string>& options);

bool is_built_in_library(const std::string& name);

/// The name as its makers write it.
std::string library_title(const std::string& name);
/// The values of `--library`, for the help.
std::string library_usage();

}  // namespace vclcheck
