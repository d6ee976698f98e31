#include "harness/targets/own/users_files.hpp"

#include <boost/algorithm/string.hpp>
#include <fstream>
#include <set>

#include "harness/base/disk.hpp"

namespace vclcheck::own {
namespace {

std::vector<fs::path> include_folders(const Kernel& kernel) {
  std::vector<fs::path> folders{".", fs::path(kernel.source_name).parent_path()};
  std::istringstream options(kernel.options);
  for (std::string word; options >> word;) {
    if (word == "-I" && options >> word) folders.emplace_back(word);
    if (boost::starts_with(word, "-I")) folders.emplace_back(word.substr(2));
  }
  return folders;
}

/// Empty unless the line includes one.
std::string header_in(std::string line) {
  boost::trim_left_if(line, boost::is_any_of(" \t#\xEF\xBB\xBF"));
  const std::size_t open = line.find_first_of("\"<");
  if (!boost::starts_with(line, "include") || open == std::string::npos) return "";
  return line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
}

class Collector {
 public:
  explicit Collector(fs::path folder) : folder_(std::move(folder)) {}

  /// Whether it is a file, and new.
  bool add(const fs::path& path) {
    std::error_code no_such_name;
    return path.is_relative() && fs::is_regular_file(folder_ / path, no_such_name) &&
           paths_.insert(path.lexically_normal()).second;
  }

  void add_headers_of(const fs::path& source, const std::vector<fs::path>& search_path) {
    std::vector<fs::path> folders = search_path;
    folders.push_back(source.parent_path());
    std::ifstream file(folder_ / source);
    for (std::string line; std::getline(file, line);) {
      const std::string header = header_in(line);
      for (const fs::path& folder : folders) {
        if (!header.empty() && add(folder / header)) add_headers_of(folder / header, search_path);
      }
    }
  }

  [[nodiscard]] UsersFiles files() const { return {folder_, {paths_.begin(), paths_.end()}}; }

 private:
  fs::path folder_;
  std::set<fs::path> paths_;
};

}  // namespace

UsersFiles files_to_send(const Library& library) {
  Collector collector(fs::absolute(library.path).parent_path());
  for (const Entry& entry : library.entries) {
    for (const std::string& word : entry.command) collector.add(word);
    if (entry.kernel)
      collector.add_headers_of(entry.kernel->source_name, include_folders(*entry.kernel));
  }
  return collector.files();
}

}  // namespace vclcheck::own
