// Machines that ssh or adb reaches. The commands that run there hold no text of a user's.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <boost/algorithm/string.hpp>
#include <mutex>
#include <set>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/installation.hpp"
#include "harness/base/text.hpp"
#include "harness/targets/link/address.hpp"
#include "harness/targets/link/conduit.hpp"
#include "protocol/device_id.hpp"
#include "protocol/link.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck {
namespace {

constexpr std::string_view kWorkerStart = "vclcheck-worker-";
constexpr const char* kAnswer = "vclcheck-says";
constexpr const char* kWindows = "windows";

/// The workers of one build.
struct WorkerSet {
  fs::path folder;
  std::map<std::string, std::string> files;  ///< By the worker's name.
  std::vector<std::string> libraries;
  std::string version;  ///< With a hash of all its files.
};

WorkerSet workers_in(const fs::path& folder) {
  WorkerSet set{folder, {}, {}, VCLCHECK_VERSION};
  Hash hash;
  std::error_code absent;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder, absent), {})) {
    const std::string file = path.filename();
    const bool is_worker = boost::starts_with(file, kWorkerStart);
    if (!boost::all(file, boost::is_alnum() || boost::is_any_of("-.")) ||
        (!is_worker && path.extension() != ".so"))
      continue;
    hash.add(file).add(read_file(path, std::uintmax_t{1} << 31U));
    is_worker ? void(set.files[path.stem().string().substr(kWorkerStart.size())] = file)
              : set.libraries.push_back(file);
  }
  set.version += fmt::format("-{:012x}", hash.value() >> 16U);
  return set;
}

/// `system` is like "Linux aarch64".
WorkerSet workers_for(const std::string& system) {
  utsname own{};
  ::uname(&own);
  if (system == fmt::format("{} {}", own.sysname, own.machine))
    return workers_in(installation::worker("").parent_path());
  const std::map<std::string, std::string> presets{
      {"Linux aarch64", "aarch64"}, {"Android aarch64", "android"}, {"Windows_NT AMD64", kWindows}};
  const auto preset = presets.find(system);
  const std::string name = preset != presets.end() ? preset->second : slug(system);
  WorkerSet set = workers_in(installation::root() / name / "libexec/vclcheck");
  if (!set.files.empty()) return set;
  throw LinkFailure(
      fmt::format("it is {}, and {} has no workers for that. In vclcheck's source folder{}, build "
                  "them with: {}",
                  system, set.folder.string(), preset != presets.end() ? "" : " on such a machine",
                  preset != presets.end()
                      ? fmt::format("cmake --preset {0} && cmake --build --preset {0}", name)
                      : "cmake -B workers -DVCLCHECK_ONLY_WORKERS=ON && cmake --build workers"));
}

class AddressedMachine final : public Machine {
 public:
  AddressedMachine(Address address, const std::string& its_option)
      : Machine(address.name(), its_option), address_(std::move(address)) {}

  std::optional<std::vector<std::string>> workers(const IsCancelled& is_cancelled) override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    for (const auto& each : fitting_set(is_cancelled).files) names.push_back(each.first);
    return names;
  }

  std::vector<std::string> relay_command(const std::string& worker,
                                         const IsCancelled& is_cancelled) override {
    const std::lock_guard lock(mutex_);
    const WorkerSet& set = fitting_set(is_cancelled);
    if (set.files.count(worker) == 0) throw LinkFailure("there is no " + worker + " worker for it");
    const std::string& file = set.files.at(worker);
    install(file, is_cancelled);
    for (const std::string& library : set.libraries) install(library, is_cancelled);
    if (is_windows_)
      return address_.command(fmt::format("{} {}", windows_path(file), kRelayArgument));
    return script(fmt::format(R"({}; exec "$d/{}/{}" {})", enter_folder(), set.version, file,
                              kRelayArgument));
  }

 private:
  /// The login shell may be any.
  [[nodiscard]] std::vector<std::string> script(const std::string& text) const {
    return address_.command("sh -c '" + text + "'");
  }

  /// Another user may have been first in a folder that all can write to.
  [[nodiscard]] std::string enter_folder() const {
    return fmt::format(
        R"(d="{}"; umask 077; mkdir -p "$d"; )"
        R"(if [ -O "$d" ]; then :; else echo "$d is no folder of this user"; exit 1; fi)",
        address_.is_adb ? "${TMPDIR:-/data/local/tmp}/vclcheck"
                        : "${XDG_CACHE_HOME:-$HOME/.cache}/vclcheck");
  }

  /// In the home folder, which is private.
  [[nodiscard]] std::string windows_path(const std::string& file) const {
    return fmt::format(R"(.\.vclcheck\{}{}{})", set_.value().version, file.empty() ? "" : "\\",
                       file);
  }

  /// The lines that begin with the mark, without it. A login script may print any others.
  static std::vector<std::string> answers_to(const std::vector<std::string>& command,
                                             const IsCancelled& is_cancelled,
                                             std::string input = "") {
    Conduit conduit(command);
    const std::string output = conduit.output_for(std::move(input), is_cancelled);
    std::vector<std::string> lines;
    boost::iter_split(lines, output, boost::first_finder(kAnswer));
    if (lines.size() == 1) throw conduit.failure(output.substr(0, 2000));
    lines.erase(lines.begin());
    for (std::string& line : lines) line = boost::trim_copy(line.substr(0, line.find('\n')));
    return lines;
  }

  std::string ask_for_system(const IsCancelled& is_cancelled) {
    const std::string listing =
        fmt::format(R"(s=$(uname -s); if [ -x /system/bin/linker64 ]; then s=Android; fi; {}; )"
                    R"(echo {} $s $(uname -m); cd "$d"; for f in */*; do echo {} "$f"; done)",
                    enter_folder(), kAnswer, kAnswer);
    try {
      const std::vector<std::string> answers = answers_to(script(listing), is_cancelled);
      present_.insert(answers.begin() + 1, answers.end());
      if (!boost::contains(answers.front(), "_NT")) return answers.front();
    } catch (const LinkFailure& failure) {
      if (address_.is_adb || !failure.is_about_command) throw;
      try {
        return ask_windows(is_cancelled);
      } catch (const LinkFailure&) {
        throw failure;
      }
    }
    return ask_windows(is_cancelled);
  }

  std::string ask_windows(const IsCancelled& is_cancelled) {
    std::string system =
        answers_to(
            address_.command(fmt::format("cmd /c echo {} %OS% %PROCESSOR_ARCHITECTURE%", kAnswer)),
            is_cancelled)
            .front();
    is_windows_ = true;
    present_.clear();
    return system;
  }

  const WorkerSet& fitting_set(const IsCancelled& is_cancelled) {
    if (!set_) set_ = workers_for(ask_for_system(is_cancelled));
    return *set_;
  }

  /// A file gets its name only when it is whole, as another desk may look for it meanwhile.
  void install(const std::string& file, const IsCancelled& is_cancelled) {
    const WorkerSet& set = set_.value();
    const std::string path = set.version + "/" + file;
    if (present_.count(path) != 0) return;
    if (is_windows_) {
      install_on_windows(file, is_cancelled);
    } else {
      std::string content = read_file(set.folder / file, std::uintmax_t{1} << 31U);
      const std::string text = fmt::format(
          R"({0}; mkdir -p "$d/{1}"; f="$d/{2}"; cat > "$f.$$" && [ $(wc -c < "$f.$$") -eq {3} ] && )"
          R"(chmod 700 "$f.$$" && mv -f "$f.$$" "$f" && echo {4} done; rm -f "$f.$$")",
          enter_folder(), set.version, path, content.size(), kAnswer);
      answers_to(script(text), is_cancelled, std::move(content));
    }
    present_.insert(path);
  }

  /// Its shells have nothing that copies their input.
  void install_on_windows(const std::string& file, const IsCancelled& is_cancelled) const {
    const auto run = [&](const std::vector<std::string>& command) {
      return Conduit(command).output_for("", is_cancelled);
    };
    const std::string path = windows_path(file);
    const auto is_there =
        address_.command(fmt::format("cmd /c if exist {} echo {}", path, kAnswer));
    if (boost::contains(run(is_there), kAnswer)) return;
    const std::string part = fmt::format("{}.{}", path, ::getpid());
    run(address_.command("cmd /c mkdir " + windows_path("")));
    Conduit copy(address_.copy_command(set_.value().folder / file,
                                       boost::replace_all_copy(part, "\\", "/")));
    const std::string said = copy.output_for("", is_cancelled);
    if (copy.ending(std::chrono::seconds(5)).value_or(Ending{}).code != 0) throw copy.failure(said);
    run(address_.command(fmt::format("cmd /c move /y {} {}", part, path)));
  }

  Address address_;
  std::mutex mutex_;
  std::optional<WorkerSet> set_;
  bool is_windows_ = false;
  std::set<std::string> present_;  ///< As VERSION/FILE.
};

}  // namespace

std::unique_ptr<Machine> addressed_machine(const std::string& address) {
  return std::make_unique<AddressedMachine>(Address(address), address);
}

}  // namespace vclcheck
