#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "protocol/descriptor.hpp"

namespace vclcheck {

namespace fs = std::filesystem;

// All of these throw InputError.

std::string read_file(const fs::path& path, std::uintmax_t max_bytes);

/// Writes beside the file and then renames, so that nobody sees half of it.
void write_file(const fs::path& path, std::string_view content);
/// Finds out early whether `write_file` can succeed.
void require_writable(const fs::path& path);

/// A new folder in `parent`, whose name starts with `prefix` and the time.
fs::path make_unique_folder(const fs::path& parent, const std::string& prefix);

/// A file that grows by whole pieces, each handed to the system at once.
class GrowingFile {
 public:
  explicit GrowingFile(fs::path path);
  void append(std::string_view piece) const;
  void sync() const;

 private:
  fs::path path_;
  Descriptor descriptor_;
};

}  // namespace vclcheck
