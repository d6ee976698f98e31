#include "harness/targets/host_memory.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "harness/base/disk.hpp"
#include "harness/targets/system_files.hpp"

namespace vclcheck {
namespace {

/// The number after the word `key`, or zero.
std::uint64_t figure_after(const std::string& key, const fs::path& file) {
  std::ifstream words(file);
  std::uint64_t figure = 0;
  for (std::string word; words >> word;) {
    if (word == key) words >> figure;
  }
  return figure;
}

/// One of the two versions of control groups.
struct GroupFiles {
  const char* mark;  ///< Stands before the group's path in /proc/self/cgroup.
  const char* root;
  const char* limit;
  const char* use;  ///< In memory.stat. It leaves out the file cache, which gives way.
};

/// Each group on the way down to the process's own may have a limit.
std::uint64_t room_in_groups(const GroupFiles& files, const fs::path& own_group) {
  std::uint64_t room = UINT64_MAX;
  fs::path group = system_file(files.root);
  for (const fs::path& part : own_group) {
    group /= part.relative_path();
    if (std::uint64_t most = 0; std::ifstream(group / files.limit) >> most)
      room = std::min(room, most - std::min(most, figure_after(files.use, group / "memory.stat")));
  }
  return room;
}

}  // namespace

std::uint64_t spare_host_memory() {
  constexpr std::array<GroupFiles, 2> kVersions{
      {{":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"},
       {"::", "/sys/fs/cgroup", "memory.max", "anon"}}};
  std::uint64_t free = 1024 * figure_after("MemAvailable:", system_file("/proc/meminfo"));
  std::ifstream groups(system_file("/proc/self/cgroup"));
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : kVersions) {
      const std::string_view mark = files.mark;
      if (const std::size_t at = line.find(mark); at != std::string::npos)
        free = std::min(free, room_in_groups(files, line.substr(at + mark.size())));
    }
  }
  return spare_share_of(free);
}

std::uint64_t spare_share_of(std::uint64_t free) {
  constexpr std::uint64_t kLeastRoom = std::uint64_t{1} << 30U;
  return free - std::min(std::max(free / 10, kLeastRoom), free / 2);
}

}  // namespace vclcheck
