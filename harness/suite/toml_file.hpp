#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/suite/toml_library.hpp"
#include "protocol/parameters.hpp"

namespace vclcheck {

/// A parsed TOML file, whose complaints name the file, the line and the key.
class TomlFile {
 public:
  static constexpr std::uintmax_t kMaxBytes = std::uintmax_t{1} << 24U;

  TomlFile(std::string_view content, std::filesystem::path path);

  [[nodiscard]] const toml::table& root() const { return root_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[noreturn]] void refuse(const toml::node& where, const std::string& key,
                           const std::string& message) const;
  void allow_only(const toml::table& table, const std::vector<std::string>& keys,
                  const std::string& prefix = "") const;

  /// The `[[key]]` tables.
  [[nodiscard]] std::vector<const toml::table*> tables(const std::string& key) const;
  /// A text that must be there and not be empty.
  [[nodiscard]] std::string text(const toml::table& table, const std::string& key) const;
  [[nodiscard]] bool flag(const toml::table& table, const std::string& key, bool otherwise) const;
  /// One text or a list of them; none if the key is missing.
  [[nodiscard]] std::vector<std::string> texts(const toml::table& table,
                                               const std::string& key) const;

 private:
  std::filesystem::path path_;
  toml::table root_;
};

/// What is no value becomes a text that says so. That is left for the declarations to refuse, so
/// that a misspelt key gets its suggestion.
Value value_in(const toml::node& node);

/// The elements of a list, or else the node itself.
std::vector<const toml::node*> one_or_many(const toml::node& node);

}  // namespace vclcheck
