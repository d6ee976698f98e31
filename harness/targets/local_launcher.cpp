#include "harness/base/installation.hpp"
#include "harness/base/machine.hpp"
#include "harness/targets/child_process.hpp"
#include "harness/targets/host_memory.hpp"
#include "protocol/scratch_folder.hpp"

namespace vclcheck {
namespace {

/// Waits until the harness's end of the channel closes, which no signal can prevent.
constexpr const char* kJanitor =
    R"(read -r _ <&3; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2")";

class LocalWorker final : public Launched {
 public:
  explicit LocalWorker(const Launch& launch) {
    std::vector<std::string> command = launch.surroundings.tool;
    command.push_back(installation::worker(launch.worker));
    command.insert(command.end(), launch.arguments.begin(), launch.arguments.end());
    if (launch.needs_scratch)
      command.push_back(scratch_.emplace(std::filesystem::temp_directory_path()).path());
    Descriptor their_channel;
    Descriptor their_output;
    std::tie(channel, their_channel) = os::connected_sockets();
    std::tie(printed, their_output) = os::connected_sockets();
    std::map<std::string, std::string> search_paths;
    // LD_PRELOAD splits at spaces, so the folder goes on the search path.
    if (const std::string& preload = launch.surroundings.preload; !preload.empty())
      search_paths = {{"LD_PRELOAD", preload}, {"LD_LIBRARY_PATH", installation::helpers()}};
    process_.emplace(command, ChildProcess::with_channel(their_channel.get(), their_output.get()),
                     search_paths);
    // A plain worker dies with the harness. What it starts, and its folder, need a janitor.
    if (!launch.needs_scratch && launch.surroundings.tool.empty()) return;
    std::tie(lifeline_, their_channel) = os::connected_sockets();
    janitor_.emplace(std::vector<std::string>{"/bin/sh", "-c", kJanitor, "vclcheck-janitor",
                                              std::to_string(process_->group()),
                                              scratch_ ? scratch_->path() : ""},
                     ChildProcess::with_channel(their_channel.get(), their_channel.get()));
  }

  [[nodiscard]] std::optional<Ending> ending(std::chrono::milliseconds patience) const override {
    return process_->ending(patience);
  }

 private:
  // They end from the last to the first.
  Descriptor lifeline_;
  std::optional<ChildProcess> janitor_;
  std::optional<ScratchFolder> scratch_;
  std::optional<ChildProcess> process_;
};

class LocalLauncher final : public Launcher {
 public:
  [[nodiscard]] std::string host() const override { return host_name(); }
  [[nodiscard]] std::string where() const override { return ""; }
  [[nodiscard]] std::uint64_t spare_memory() const override { return spare_host_memory(); }

  [[nodiscard]] bool has(const std::string& worker) const override {
    return std::filesystem::exists(installation::worker(worker));
  }

  [[nodiscard]] std::unique_ptr<Launched> launch(const Launch& launch) const override {
    return std::make_unique<LocalWorker>(launch);
  }
};

}  // namespace

const Launcher& local_launcher() {
  static const LocalLauncher launcher;
  return launcher;
}

}  // namespace vclcheck
