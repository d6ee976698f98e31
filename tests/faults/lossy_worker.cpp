// Stands in for a worker, and loses precision on the way to or from the real one:
//   LOSSY_WORKER_DIR   the folder of the real workers
//   LOSSY_MODE         "scale" multiplies every result by 1.001; "coarse" rounds away the last 13
//                      bits of every input, as TF32 does in float

#include <csignal>
#include <iostream>

#include "harness/targets/worker.hpp"
#include "protocol/system/system.hpp"
#include "reference/layout.hpp"

namespace vclcheck {
namespace {

template <typename Change>
void change_values(Buffer& buffer, Change change) {
  if (is_integer(buffer.type) || is_short(buffer.type)) return;
  const Placement& place = buffer.placement;
  const std::size_t parts = components_in(buffer.type);
  visit_real(buffer.type, [&](auto value) {
    for (std::size_t e = 0; e < place.batch * place.count() * parts; ++e) {
      const std::size_t index = e / parts % place.count();
      const std::size_t at = e / parts / place.count() * place.padded_count() +
                             place.offset(index / place.cols.size, index % place.cols.size);
      std::byte* stored = &buffer.bytes[(at * parts + e % parts) * sizeof value];
      std::memcpy(&value, stored, sizeof value);
      value = change(value);
      std::memcpy(stored, &value, sizeof value);
    }
  });
}

template <typename T>
T coarse(T value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  const int last_place = exponent - (std::numeric_limits<T>::digits - 13);
  return std::ldexp(std::round(std::ldexp(value, -last_place)), last_place);
}

Response with_coarse_inputs(Worker& real, const Request& request) {
  Request changed = request;
  for (Buffer& buffer : changed.buffers) change_values(buffer, [](auto x) { return coarse(x); });
  Response response = real.exchange(changed, Seconds(600));
  for (std::size_t i = 0; i < std::min(request.buffers.size(), response.buffers.size()); ++i) {
    if (response.buffers[i].bytes == changed.buffers[i].bytes)
      response.buffers[i] = request.buffers[i];
  }
  return response;
}

/// A result is a buffer that the operation changed; if it changed none, the last one.
Response with_scaled_results(Worker& real, const Request& request) {
  Response response = real.exchange(request, Seconds(600));
  bool found = false;
  for (std::size_t i = 0; i < response.buffers.size(); ++i) {
    Buffer& buffer = response.buffers[i];
    const bool unchanged = i < request.buffers.size() && buffer.bytes == request.buffers[i].bytes;
    if (unchanged && (found || i + 1 < response.buffers.size())) continue;
    found = true;
    change_values(buffer, [](auto x) { return static_cast<decltype(x)>(x * 1.001); });
  }
  return response;
}

void relay(const std::vector<std::string>& arguments, bool scales) {
  Worker real(
      {arguments[0].substr(arguments[0].rfind('-') + 1), {arguments.begin() + 1, arguments.end()}});
  DescriptorStream channel(kChannelDescriptor);
  send(channel, real.inventory(Seconds(600)));
  while (arguments.at(1) == "serve") {
    const auto request = receive<Request>(channel);
    // Coarse inputs would repair the canaries, which have no parameters.
    const bool coarsens = !scales && !request.call.parameters.values.empty();
    send(channel,
         coarsens ? with_coarse_inputs(real, request) : with_scaled_results(real, request));
  }
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) try {
  const char* folder = std::getenv("LOSSY_WORKER_DIR");
  const char* mode = std::getenv("LOSSY_MODE");
  if (folder == nullptr || mode == nullptr) return 2;
  ::setenv("VCLCHECK_WORKER_DIR", folder, 1);
  vclcheck::relay({argv, argv + argc}, std::string_view(mode) == "scale");
} catch (const vclcheck::WorkerFailure& failure) {
  // Known issues name the signal and the last words, so the wrapper ends as the real worker did.
  std::cerr << failure.output;
  for (int number = 1; number < NSIG; ++number) {
    if (vclcheck::os::signal_name(number) == failure.signal) static_cast<void>(std::raise(number));
  }
  std::cerr << failure.what() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
