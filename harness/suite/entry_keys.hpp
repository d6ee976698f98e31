#pragma once

#include "harness/suite/own_library.hpp"
#include "harness/suite/toml_file.hpp"
#include "harness/suite/vocabulary.hpp"

namespace vclcheck::own {

/// What `vclcheck init` writes where it cannot guess.
inline constexpr const char* kLeftOpen = "?";

/// An entry while its table is read. A CaseError stands for the key of the table that it names.
struct EntryKeys {
  const TomlFile& file;
  const toml::table& table;
  const Vocabulary& words;
  Entry& entry;

  /// Notes that the code is told `name`, which must be among `known`.
  void receive(const std::string& name, const std::vector<std::string>& known,
               const std::string& key, const toml::node& node) const;
};

/// One or more. Throws CaseError.
std::vector<const toml::node*> list_in(const toml::table& table, const std::string& key);
/// Zero if the key is missing. Throws CaseError.
std::uint32_t count_in(const toml::table& table, const std::string& key, double lowest,
                       double highest);

/// The keys that only a [[kernel]] has, and the file that it names.
void read_kernel(const EntryKeys& keys, Library& library);
inline const std::vector<std::string> kKernelKeys{"source",  "entry",  "global",  "local",
                                                  "options", "layout", "launch",  "scratch",
                                                  "zeroed",  "align",  "sanitize"};

}  // namespace vclcheck::own
