#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <iostream>

#include "backends/libraries/own/arguments.hpp"
#include "backends/worker/job.hpp"

/// What OpenCL and CUDA kernels share: their source, their buffers and their limits.
namespace vclcheck::own {

/// Enters the library's folder, and gives the source.
inline std::string source_to_compile(const KernelRun& run) {
  std::filesystem::current_path(std::filesystem::u8path(run.folder));
  std::string_view text = run.source;
  if (boost::starts_with(text, "\uFEFF")) text.remove_prefix(3);
  return std::string(text) + '\n';
}

/// A worker may serve several libraries in turn, whose sources have the same name.
inline std::string build_key(const KernelRun& run) {
  return run.folder + '\n' + run.source_name + '\n' + run.options;
}

/// Where a source finds the headers beside it.
inline std::string include_folder(const KernelRun& run) {
  return (std::filesystem::path(".") / run.source_name).parent_path().generic_string();
}

[[noreturn]] inline void refuse_to_build(const std::string& log) {
  std::cout << log << '\n' << std::flush;
  throw Mishap(Outcome::Unbuildable, "it does not compile");
}

/// The buffers that the launches get: the job's own, or longer ones that end in them.
class KernelBuffers {
 public:
  explicit KernelBuffers(Job& job) : job_(job) {
    for (const LeadingZeros& lead : job.request().kernel.value().leads) {
      const std::size_t size = bytes_of(lead.role);
      auto memory = job.device().allocate(lead.bytes + size, false);
      const Bytes zeros(std::min<std::size_t>(lead.bytes, 1U << 20U));
      memory->write(0, zeros.size(), zeros.data());
      for (std::size_t done = zeros.size(); done < lead.bytes; done *= 2)
        memory->copy(done, std::min<std::size_t>(done, lead.bytes - done), *memory, 0);
      memory->copy(lead.bytes, size, job.memory(lead.role), 0);
      longer_[lead.role] = std::move(memory);
    }
  }

  [[nodiscard]] Memory& operator[](const std::string& role) const {
    return longer_.count(role) != 0 ? *longer_.at(role) : job_.memory(role);
  }

  /// After the launches.
  void hand_back() const {
    for (const LeadingZeros& lead : job_.request().kernel.value().leads)
      job_.memory(lead.role).copy(0, bytes_of(lead.role), (*this)[lead.role], lead.bytes);
    job_.device().synchronize();
  }

 private:
  [[nodiscard]] std::size_t bytes_of(const std::string& role) const {
    return job_.placement(role).stored_count() * size_of(job_.buffer(role).type);
  }

  Job& job_;
  std::map<std::string, std::unique_ptr<Memory>> longer_;
};

/// A launch beyond a declared limit is a skip.
inline void require_at_most(std::uint64_t needed, std::uint64_t allowed, const char* what) {
  if (needed > allowed)
    throw Unsupported(
        fmt::format("the launch needs {} {}, and the device allows {}", needed, what, allowed));
}

inline std::uint64_t group_items(const KernelLaunch& launch) {
  std::uint64_t items = 1;
  for (const std::uint64_t size : launch.local) items *= std::min(size, std::uint64_t{1} << 20U);
  return items;
}

}  // namespace vclcheck::own
