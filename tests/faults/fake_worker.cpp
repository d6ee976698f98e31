// A worker that knows only `roundtrip`, and misbehaves as the environment says:
//   FAKE_FAULTS   such as "3=crash,5=hang": what happens to an operand of that length
//   FAKE_START    "list-" or "serve-", then such a fault; or "repairs-canary"
//   FAKE_CARDS    one letter per device; devices with the same letter share a card
//   FAKE_EXCLUSIVE   a card serves one worker at a time
//   FAKE_UNUSABLE, FAKE_UNCHECKED   a platform that cannot be used; what each device leaves out
//   FAKE_OFFER    a further operation that it claims to have
//   FAKE_MISSING  why a library other than ViennaCL cannot be loaded
//   FAKE_NAME, FAKE_DRIVER, FAKE_VERSION, FAKE_NO_FP64, FAKE_MEMORY, and FAKE_FOLDER for its notes

#include <fcntl.h>
#include <sys/file.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include "protocol/channel.hpp"

namespace vclcheck {
namespace {

std::string setting(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

std::string note_path(const std::string& name) {
  return setting("FAKE_FOLDER", ".") + "/" + name;
}

std::vector<DeviceInfo> fake_devices(const std::string& backend) {
  std::vector<DeviceInfo> devices;
  for (const char card : setting("FAKE_CARDS", "a")) {
    const std::uint64_t memory = std::stoull(setting("FAKE_MEMORY", "1000000000"));
    devices.push_back({backend + "-fake-" + std::to_string(devices.size() + 1), backend,
                       setting("FAKE_NAME", "Fake"), setting("FAKE_NAME", "NVIDIA CUDA"),
                       setting("FAKE_DRIVER", "1.0"), std::string(1, card), card == 'c',
                       setting("FAKE_NO_FP64").empty(), true, memory, memory});
    devices.back().unchecked = setting("FAKE_UNCHECKED");
  }
  return devices;
}

/// The API and the library that a worker of this name stands in for.
std::pair<std::string, Library> fake_library(const std::string& worker) {
  const std::map<std::string, std::string> apis{
      {"clblast", "opencl"}, {"cublas", "cuda"}, {"blas", "openmp"}};
  const bool is_viennacl = apis.count(worker) == 0;
  Offer offer{"roundtrip", {ScalarType::F32, ScalarType::F64, ScalarType::I32, ScalarType::I64}};
  offer.layout.padding = is_viennacl ? 128 : 1;
  offer.layout.strided_matrices = true;
  std::vector<Offer> offers{offer};
  // For tests that end before the worker is asked.
  if (!setting("FAKE_OFFER").empty()) offers.push_back({setting("FAKE_OFFER"), offer.types});
  return {is_viennacl ? worker : apis.at(worker),
          {is_viennacl ? "viennacl" : worker, "", setting("FAKE_VERSION", "1.0"), {}, offers}};
}

void pause_for(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

void disrupt(const std::string& fault, Stream& channel) {
  if (fault == "orphan" && ::fork() == 0) {
    std::ofstream(note_path("pids"), std::ios::app) << ::getpid() << '\n';
    pause_for(600'000);
  }
  if (fault == "crash" || fault == "orphan") {
    std::cout << "last words <b>&\x1B[2J\xFF <CTestLabel>x</CTestLabel>" << '\n' << std::flush;
    static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
    static_cast<void>(std::raise(SIGSEGV));
  }
  if (fault == "abort") std::abort();
  if (fault == "exit") std::_Exit(0);
  if (fault == "garbage") channel.write("this is no message at all", 25);
  if (fault == "hang") {
    std::ofstream(note_path("hanging")).flush();
    pause_for(600'000);
  }
  if (fault == "slow") pause_for(400);
  while (fault == "flood") std::cout << std::string(1000, 'x') << '\n';
}

/// Whether the case may succeed: it finds its card free, or the other card busy at the same time.
bool shares_time_properly(const std::string& fault, const DeviceInfo& device) {
  if (fault == "needs-card-alone") {
    const Descriptor lock(::open(note_path("card-" + device.card).c_str(), O_CREAT | O_RDWR, 0600));
    const bool alone = ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0;
    pause_for(200);
    return alone;
  }
  if (fault == "meets-other-card") {
    std::ofstream(note_path("arrived-" + device.card)).flush();
    while (!std::filesystem::exists(note_path(device.card == "a" ? "arrived-b" : "arrived-a")))
      pause_for(5);
  }
  return true;
}

/// "leaves-FAULT" does no harm to its own case, and FAULT to the second case after it.
std::string fault_for(std::size_t length, std::size_t served) {
  static std::map<std::size_t, std::string> left;
  if (left.count(served) != 0) return left[served];
  const std::string faults = "," + setting("FAKE_FAULTS") + ",";
  const std::string key = "," + std::to_string(length) + "=";
  const std::size_t at = faults.find(key);
  if (at == std::string::npos) return "";
  std::string fault = faults.substr(at + key.size(), faults.find(',', at + 1) - at - key.size());
  if (fault.rfind("leaves-", 0) == 0) left[served + 2] = fault.substr(fault.find('-') + 1);
  return fault;
}

Response answer(Request request, const Target& target, std::size_t served, Stream& channel) {
  const DeviceInfo& device = target.device;
  Bytes& input = request.buffers.at(0).bytes;
  Bytes& result = request.buffers.at(1).bytes;
  const Axis from = request.buffers[0].placement.rows;
  const Axis to = request.buffers[1].placement.rows;
  const std::size_t size = size_of(request.call.type);
  const bool is_canary = request.call.parameters.values.empty();
  const std::string fault = is_canary ? "" : fault_for(from.size, served);

  disrupt(fault, channel);
  if (fault == "error" || !shares_time_properly(fault, device))
    return {Outcome::Error, "CL_OUT_OF_RESOURCES", {}, {}, {}};
  if (fault == "other-error") return {Outcome::Error, "CL_INVALID_VALUE", {}, {}, {}};
  if (fault != "dropped")
    std::memcpy(&result[to.start * size], &input[from.start * size], from.size * size);
  if (fault == "wrong" || fault == "wrong-on-" + device.backend ||
      fault == "wrong-in-" + target.library.name || (fault == "wrong-after-others" && served > 0) ||
      (fault == "wrong-on-fifth-run" && served == 4)) {
    result[to.start * size] ^= std::byte{1};
  }
  if (fault == "nan") std::memset(&result[to.start * size], 0xFF, size);
  if (fault == "overrun") result[(to.start + to.size) * size] ^= std::byte{1};
  if (fault == "changes-input") input[from.start * size] ^= std::byte{1};
  if (is_canary && setting("FAKE_START") == "repairs-canary") {
    const float right = -1.5F;
    std::memcpy(&result[size], &right, size);
  }
  Timing timing{0.25, 3, 0.125, std::vector<double>(request.timed_runs, 0.5)};
  return {Outcome::Done, "", std::move(request.buffers), {}, timing};
}

void run(std::vector<std::string> arguments) {
  Channel harness(arguments);
  arguments.resize(1);
  arguments.insert(arguments.end(), harness.arguments().begin(), harness.arguments().end());
  std::ofstream(note_path("pids"), std::ios::app) << ::getpid() << '\n';
  Stream& channel = harness.stream();
  const std::string start = setting("FAKE_START");
  if (start.rfind(arguments.at(1) + "-", 0) == 0)
    disrupt(start.substr(arguments[1].size() + 1), channel);
  const auto [backend, library] = fake_library(arguments[0].substr(arguments[0].rfind('-') + 1));
  const std::vector<DeviceInfo> devices = fake_devices(backend);
  if (arguments[1] == "list") {
    if (library.name != "viennacl" && !setting("FAKE_MISSING").empty())
      return send(channel, Inventory{{}, "", {}, {}, setting("FAKE_MISSING")});
    Inventory inventory{devices, "the fake has no card", {}, library};
    if (!setting("FAKE_UNUSABLE").empty())
      inventory.troubles = {{Trouble::Kind::Broken, {"fake"}, setting("FAKE_UNUSABLE")}};
    return send(channel, inventory);
  }
  const DeviceInfo& device =
      devices.at(std::stoul(arguments.at(2).substr(arguments[2].rfind('-') + 1)) - 1);
  Descriptor context;
  if (!setting("FAKE_EXCLUSIVE").empty()) {
    context =
        Descriptor(::open(note_path("context-" + device.card).c_str(), O_CREAT | O_RDWR, 0600));
    if (::flock(context.get(), LOCK_EX | LOCK_NB) != 0)
      return send(channel, Inventory{{}, "the card is busy"});
  }
  send(channel, Inventory{{device}, "", {}, library});
  const Target target{library, device};
  std::size_t served = 0;
  harness.serve([&](Request request) {
    const bool is_case = !request.call.parameters.values.empty();
    return answer(std::move(request), target, is_case ? served++ : served, channel);
  });
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) {
  try {
    vclcheck::run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
}
