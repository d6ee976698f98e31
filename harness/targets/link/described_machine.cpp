#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/suite/toml_file.hpp"
#include "harness/targets/link/machine.hpp"
#include "protocol/link.hpp"

namespace vclcheck {
namespace {

class DescribedMachine final : public Machine {
 public:
  DescribedMachine(std::string its_name, const fs::path& file, std::vector<std::string> command,
                   std::string workers)
      : Machine(std::move(its_name), file),
        command_(std::move(command)),
        workers_(std::move(workers)) {}

  std::optional<std::vector<std::string>> workers(const IsCancelled& /*is_cancelled*/) override {
    return std::nullopt;
  }

  std::vector<std::string> relay_command(const std::string& worker,
                                         const IsCancelled& /*is_cancelled*/) override {
    std::string path = workers_ + "vclcheck-worker-" + worker;
    // Unlike an emulator, these join their words for a shell.
    const std::string program = command_.empty() ? "" : fs::path(command_.front()).filename();
    if ((program == "ssh" || program == "adb") && workers_.back() == '/')
      path =
          boost::starts_with(path, "~/") ? "~/" + shell_quoted(path.substr(2)) : shell_quoted(path);
    std::vector<std::string> words = command_;
    words.insert(words.end(), {path, kRelayArgument});
    return words;
  }

 private:
  std::vector<std::string> command_;
  std::string workers_;  ///< With a separator at its end.
};

}  // namespace

std::unique_ptr<Machine> described_machine(const std::string& path) {
  const TomlFile file(read_file(path, TomlFile::kMaxBytes), path);
  const toml::table& table = file.root();
  file.allow_only(table, {"name", "command", "workers"});
  const std::string name =
      table.contains("name") ? file.text(table, "name") : file.path().stem().stem().string();
  if (name != printable(name) || boost::contains(name, "\n"))
    file.refuse(table, "name", "must be one line of plain text");
  if (!table["command"].is_array()) {
    file.refuse(table.contains("command") ? *table.get("command") : table, "command",
                R"(must be a list like ["ssh", "board"]; no shell is involved)");
  }

  std::vector<std::string> command = file.texts(table, "command");
  const fs::path whole = fs::absolute(path).lexically_normal();
  if (!command.empty() && boost::contains(command.front(), "/"))
    command.front() = whole.parent_path() / command.front();
  std::string workers = file.text(table, "workers");
  // For an emulator, that machine's folders are this one's.
  if (std::error_code unreadable; fs::is_directory(whole.parent_path() / workers, unreadable))
    workers = whole.parent_path() / workers;
  if (workers.front() == '-') workers.insert(0, "./");
  const char separator =
      boost::contains(workers, "\\") && !boost::contains(workers, "/") ? '\\' : '/';
  if (workers.back() != separator) workers += separator;
  return std::make_unique<DescribedMachine>(name, whole, std::move(command), std::move(workers));
}

}  // namespace vclcheck
