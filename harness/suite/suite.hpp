#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <set>
#include <string>
#include <vector>

#include "reference/cases/case.hpp"

namespace vclcheck {

/// The most cases that one file may expand to.
inline constexpr std::size_t kMaxCasesPerFile = 100'000;

/// Of the cases that look for an index that overflows.
inline constexpr const char* kHugeLabel = "huge";
/// Of the shipped cases that are too large for a processor, and for code that may not be tuned.
inline constexpr const char* kGpuLabel = "gpu";

struct CaseFile {
  std::filesystem::path path;
  std::string id;  ///< How the ids of its cases start.
};

/// One `[[case]]` table.
struct CaseTable {
  CaseFile file;
  std::string name;
  std::size_t line = 0;
  std::set<std::string> labels;
  bool if_offered = false;  ///< A library that has nothing of the kind leaves it out, with no skip.
  /// A hash of what it says and of its file's name, by which cases/shipped.txt knows ours.
  std::string fingerprint{};
  bool is_drawn = false;  ///< By `hunt`.

  /// How the ids of its cases start.
  [[nodiscard]] std::string id_prefix() const;
};

/// One point of a table's sweep.
struct NamedCase {
  std::string id;
  Case content;
  std::shared_ptr<const CaseTable> table;
  bool is_fitted = false;  ///< It was made to fit a user's code, and is only for code that it fits.
};

struct Shard {
  std::size_t index = 1;  ///< From 1.
  std::size_t count = 1;
};

struct CaseSelection {
  std::vector<std::filesystem::path> paths;  ///< None stands for the shipped cases.
  std::vector<std::string> filters;
  std::vector<std::string> labels;
  std::vector<std::string> excluded_labels;
  Shard shard;
  std::string file_id;  ///< For one file of a larger set: the id that it has there.
};

/// The selected cases.
struct Suite {
  std::vector<NamedCase> cases;
  /// The case and matrix files that were read, also for cases that are not selected.
  std::vector<std::filesystem::path> files;
  std::string hash;  ///< Of the ids in all shards together.
  Shard shard{};
};

/// By its name.
bool is_library_file(const std::string& path);
bool is_host_file(const std::string& path);

// All of these throw InputError.

/// The files themselves, and the case files anywhere in the folders. The reproducers that runs
/// left below a folder count only if it has no other cases.
std::vector<CaseFile> find_case_files(const std::vector<std::filesystem::path>& paths);
/// With `is_wanted`, other tables are neither expanded nor checked.
using TableFilter = std::function<bool(const CaseTable&)>;
std::vector<NamedCase> parse_cases(std::string_view content, const CaseFile& file,
                                   const TableFilter& is_wanted = {});
std::vector<NamedCase> read_cases(const CaseFile& file, const TableFilter& is_wanted = {});

using FutureCases = std::future<std::vector<NamedCase>>;
/// Shipped files are read at once on all cores, and others when their cases are asked for.
std::vector<FutureCases> read_each(const std::vector<CaseFile>& files, bool are_shipped,
                                   const TableFilter& is_wanted = {});
/// `extend` may add to the cases of the files, before the labels and filters apply.
Suite select_cases(CaseSelection selection,
                   const std::function<void(std::vector<NamedCase>&)>& extend = {});

}  // namespace vclcheck
