#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "backends/worker/backend.hpp"
#include "backends/worker/execute.hpp"
#include "protocol/descriptor.hpp"

namespace vclcheck {
namespace {

constexpr const char* kUsage =
    "This program is started by vclcheck. To replay a reproducer's request under a debugger:\n"
    "  vclcheck-worker-BACKEND replay DEVICE-ID request.bin\n";

void announce(Stream& channel, Inventory inventory) {
  for (DeviceInfo& device : inventory.devices) device.viennacl = VCLCHECK_VIENNACL_COPY;
  send(channel, inventory);
}

void serve(Stream& channel, const std::string& device_id) {
  DeviceInfo device;
  try {
    device = backend::select(device_id);
  } catch (const std::exception& refusal) {
    const std::string why = refusal.what();  // ViennaCL's later lines ask for a bug report.
    return announce(channel, {{}, why.substr(0, why.find('\n'))});
  }
  announce(channel, {{device}, ""});
  try {
    while (true) {
      const Response response = execute(receive<Request>(channel), device);
      // What the driver printed must arrive before the answer, to be filed with this case.
      std::cout.flush();
      static_cast<void>(std::fflush(nullptr));
      send(channel, response);
    }
  } catch (const EndOfStream&) {  // The harness is done.
  }
}

int replay(const std::string& device_id, const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY));
  if (file.get() < 0) throw std::system_error(errno, std::generic_category(), path);
  DescriptorStream stream(file.get());
  const DeviceInfo device = backend::select(device_id);
  const Response response = execute(receive<Request>(stream), device);
  const bool done = response.outcome == Outcome::Done;
  std::cout << (done ? "ran to the end; a worker does not judge" : response.message) << '\n';
  return done ? 0 : 1;
}

int run(const std::vector<std::string>& arguments) {
  // The driver's compiler is under test, and this cache would bypass it.
  ::unsetenv("VIENNACL_CACHE_PATH");
  if (arguments.size() == 3 && arguments[0] == "replay") return replay(arguments[1], arguments[2]);

  const bool lists = arguments == std::vector<std::string>{"list"};
  if (!lists && (arguments.size() != 2 || arguments[0] != "serve")) {
    std::cerr << kUsage;
    return 2;
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
  // A crash must not take the driver's last words with it.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  DescriptorStream channel(kChannelDescriptor);
  if (lists) {
    announce(channel, backend::discover());
  } else {
    serve(channel, arguments[1]);
  }
  return 0;
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) {
  int code = 1;
  try {
    code = vclcheck::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  // ViennaCL's static destructors call into drivers that have already shut down.
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(code);
}
