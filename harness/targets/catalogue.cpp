#include "harness/targets/catalogue.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/suite/own_library.hpp"
#include "harness/suite/suite.hpp"
#include "harness/targets/clblast_tuning.hpp"
#include "harness/targets/own/users_files.hpp"
#include "reference/cases/parameter.hpp"

namespace vclcheck {
namespace {

constexpr const char* kAll = "all";

void take_word(LibraryChoice& choice) {
  choice.words = {choice.setting};
}

/// A BLAS and a LAPACK may be joined by a colon. A bare name that is no file is left to the
/// system's search for shared objects.
void take_shared_objects(LibraryChoice& choice) {
  std::vector<std::string> paths;
  boost::split(paths, choice.setting, boost::is_any_of(":"));
  for (std::string& path : paths) {
    if (fs::is_regular_file(path)) {
      path = choice.inputs.emplace_back(fs::absolute(path));
    } else if (path.find('/') != std::string::npos) {
      throw InputError(path, 0,
                       "there is no such file; blas=PATH takes a shared object, as from Debian's "
                       "libblas3 or libopenblas0");
    }
  }
  choice.setting = boost::join(paths, ":");
  take_word(choice);
}

void take_tuning(LibraryChoice& choice) {
  choice.inputs = tuning_files(choice.setting);
  choice.words = read_tuning(choice.inputs);
  if (choice.words.empty()) throw InputError(choice.setting, 0, "holds no tuning parameters");
  choice.setting = fs::absolute(choice.setting);
  choice.portable_file = "tuning.txt";
}

struct BuiltIn {
  std::string name;
  std::string title;
  std::vector<WorkerProgram> workers;
  std::string setting_name{};
  void (*take_setting)(LibraryChoice&) = nullptr;
};

const std::vector<BuiltIn>& built_in_libraries() {
  static const std::vector<BuiltIn> table{
      {"viennacl", "ViennaCL", {{"opencl", "opencl"}, {"cuda", "cuda"}, {"openmp", "openmp"}}},
      {"clblast", "CLBlast", {{"opencl", "clblast"}}, "TUNING", take_tuning},
      {"cublas", "cuBLAS", {{"cuda", "cublas"}}, "MODE", take_word},
      {"blas", "BLAS", {{"openmp", "blas"}}, "PATH", take_shared_objects}};
  return table;
}

const BuiltIn& built_in_named(const std::string& name) {
  std::vector<std::string> names;
  for (const BuiltIn& library : built_in_libraries()) {
    if (library.name == name) return library;
    names.push_back(library.name);
  }
  if (name == kAll) throw InputError("--library all takes no setting");
  if (boost::iends_with(name, ".toml"))
    throw InputError(name, 0, "the name of a library file must end in .library.toml");
  names.emplace_back(kAll);
  throw InputError(fmt::format("--library: unknown library '{}'{}", name, suggestion(name, names)));
}

LibraryChoice own_choice(const std::string& option) {
  constexpr std::uintmax_t kMaxBytes = std::uintmax_t{1} << 20U;
  std::vector<std::string> taken{kAll};
  for (const BuiltIn& each : built_in_libraries()) taken.push_back(each.name);
  own::Library library = own::parse_library(read_file(option, kMaxBytes), option, taken);
  LibraryChoice choice{library.name, {}, option, fs::absolute(option).lexically_normal()};
  for (WorkerProgram worker :
       {WorkerProgram{"opencl", "own-opencl"}, {"cuda", "own-cuda"}, {"openmp", "own-program"}}) {
    bool has_code = false;
    for (const own::Entry& entry : library.entries) {
      if (entry.backend != worker.backend) continue;
      has_code = true;
      worker.needs_scratch = worker.needs_scratch || !entry.kernel;
    }
    if (has_code) choice.workers.push_back(worker);
  }
  choice.inputs = library.files;
  choice.files = own::files_to_send(library);
  choice.option = choice.setting;
  choice.label = choice.name;
  choice.served_as = contract::OwnCode::kName;
  choice.version = library.version;
  choice.is_one_code = false;
  choice.bind = [entries = std::make_shared<const own::Library>(std::move(library))](
                    const Target& target) { return bind_entries(entries, target); };
  return choice;
}

LibraryChoice choice_from(const std::string& option) {
  if (is_library_file(option)) return own_choice(option);
  const std::size_t equals = option.find('=');
  const BuiltIn& library = built_in_named(option.substr(0, equals));
  LibraryChoice choice{library.name, library.workers, option};
  choice.option = choice.label = choice.served_as = library.name;
  if (equals == std::string::npos) return choice;
  if (library.take_setting == nullptr)
    throw InputError("--library " + library.name + " takes no setting");
  choice.setting = option.substr(equals + 1);
  if (choice.setting.empty())
    throw InputError(fmt::format("--library {} lacks its {}", option, library.setting_name));
  library.take_setting(choice);
  choice.option = choice.label = choice.name + "=" + choice.setting;
  return choice;
}

void add_choice(std::vector<LibraryChoice>& choices, LibraryChoice choice, bool is_optional) {
  choice.is_optional = is_optional;
  for (LibraryChoice& earlier : choices) {
    if (earlier.option != choice.option) continue;
    earlier.is_optional = earlier.is_optional && is_optional;
    return;
  }
  choices.push_back(std::move(choice));
}

}  // namespace

std::vector<LibraryChoice> choose_libraries(const std::vector<std::string>& options) {
  if (options.empty()) return {choice_from(std::string(kDefaultLibrary))};
  std::vector<LibraryChoice> choices;
  for (const std::string& option : options) {
    if (option != kAll) {
      add_choice(choices, choice_from(option), false);
      continue;
    }
    for (const BuiltIn& library : built_in_libraries())
      add_choice(choices, choice_from(library.name), true);
  }
  return choices;
}

bool is_built_in_library(const std::string& name) {
  const std::vector<BuiltIn>& all = built_in_libraries();
  return name == kAll ||
         std::any_of(all.begin(), all.end(), [&](const BuiltIn& b) { return b.name == name; });
}

std::string library_title(const std::string& name) {
  for (const BuiltIn& library : built_in_libraries()) {
    if (library.name == name) return library.title;
  }
  return name;
}

std::string library_usage() {
  std::string text;
  for (const BuiltIn& library : built_in_libraries()) {
    text += library.name;
    text += library.setting_name.empty() ? ", " : fmt::format("[={}], ", library.setting_name);
  }
  return text + "FILE.library.toml, or " + kAll;
}

}  // namespace vclcheck
