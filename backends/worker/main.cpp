#include <boost/algorithm/string/join.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "backends/worker/adapter.hpp"
#include "backends/worker/execute.hpp"
#include "protocol/channel.hpp"
#include "protocol/link.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kUsage =
    "This program is started by vclcheck. To replay a reproducer's request under a debugger:\n"
    "  vclcheck-worker-NAME replay DEVICE-ID request.bin [SETTING]...\n"
    "  vclcheck-worker-own-API replay DEVICE-ID request.bin SOURCE-FILE [BUILD-OPTION]...\n"
    "  vclcheck-worker-own-program replay DEVICE-ID request.bin COMMAND...\n";

std::string first_line(const std::exception& error) {
  const std::string text = error.what();
  return text.substr(0, text.find('\n'));
}

void list(Stream& channel, const Words& settings) {
  Inventory inventory;
  try {
    Library library = load_library(settings);
    inventory = adapter::discover();
    inventory.library = std::move(library);
  } catch (const adapter::Missing& lack) {
    inventory.missing = lack.what();
  } catch (const std::invalid_argument& bad_setting) {
    inventory.missing = bad_setting.what();
  }
  send(channel, inventory);
}

void serve(Channel& channel, const std::string& device_id, const Words& settings) {
  Library library;
  std::unique_ptr<Device> device;
  try {
    library = load_library(settings);
    device = adapter::open(device_id);
  } catch (const std::exception& refusal) {
    return send(channel.stream(), Inventory{{}, first_line(refusal)});
  }
  send(channel.stream(), Inventory{{device->info()}, "", {}, library});
  std::unique_ptr<Memory> anchor;
  Soak soak(library, *device);
  // On a CPU the heap is the device's memory, and is left as a user's program would have it.
  if (!device->info().is_cpu) {
    os::keep_freed_memory();
    // A driver unmaps its pool of small buffers with the last of them, which takes a while.
    anchor = device->allocate(1, false);
  }
  channel.serve(
      [&](Request request) { return execute(std::move(request), library, *device, soak); });
}

void take_kernel(const Words& words, KernelRun& run) {
  const std::filesystem::path path = std::filesystem::absolute(words.front());
  std::ifstream file(path);
  if (!file) throw std::system_error(errno, std::generic_category(), words.front());
  run.folder = path.parent_path().u8string();
  run.source_name = path.filename().u8string();
  run.source.assign(std::istreambuf_iterator<char>(file), {});
  run.options = boost::join(Words(words.begin() + 1, words.end()), " ");
}

/// Anyone may have sent the request, so only the command line says which code runs.
void take_code(const Words& words, Request& request) {
  if (words.empty()) {
    throw std::invalid_argument(
        std::string("This request is for a user's own code, which runs only if you name it. Add ") +
        (request.program ? "the program's command" : "the kernel's source file and build options") +
        " after request.bin.");
  }
  if (request.kernel) take_kernel(words, *request.kernel);
  if (request.program) {
    request.program->folder = ".";
    request.program->command = words;
  }
}

Request saved_request(const std::string& path) try {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  return decoded<Request>(std::string(std::istreambuf_iterator<char>(file), {}));
} catch (const ProtocolError& error) {
  throw std::invalid_argument(
      path + ": " + error.what() +
      ".\nFor a fresh one, run `vclcheck run case.toml --no-known-issues` in its folder. While the "
      "case fails, that writes a new reproducer under vclcheck-out.");
}

int replay(const std::string& device_id, const std::string& path, Words words) {
  Request request = saved_request(path);
  if (request.kernel || request.program) take_code(std::exchange(words, {}), request);
  const Library library = load_library(words);
  const std::unique_ptr<Device> device = adapter::open(device_id);
  Soak soak(library, *device);
  const Response response = execute(std::move(request), library, *device, soak);
  const bool done = response.outcome == Outcome::Done;
  std::cout << (done ? "ran to the end; a worker does not judge" : response.message) << '\n';
  return done ? 0 : 1;
}

int run(const Words& given) {
  if (given.size() >= 4 && given[1] == "replay")
    return replay(given[2], given[3], {given.begin() + 4, given.end()});
  Channel channel(given);
  const Words& words = channel.arguments();
  if (!words.empty() && words[0] == "list") {
    list(channel.stream(), {words.begin() + 1, words.end()});
  } else if (words.size() >= 2 && words[0] == "serve") {
    serve(channel, words[1], {words.begin() + 2, words.end()});
  } else {
    std::cerr << kUsage;
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) {
  int code = 1;
  try {
    code = vclcheck::run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  // Libraries' static destructors call into drivers that have already shut down.
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(code);
}
