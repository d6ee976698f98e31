#include "backends/worker/execute.hpp"

#include <boost/core/demangle.hpp>
#include <typeinfo>

#include "backends/worker/adapter.hpp"
#include "backends/worker/implementation.hpp"
#include "backends/worker/threads.hpp"

namespace vclcheck {
namespace {

// The type and the first line name an error; later lines tend to ask for a bug report.
std::string describe(const std::exception& error) {
  const std::string text = error.what();
  return boost::core::demangle(typeid(error).name()) + ": " + text.substr(0, text.find('\n'));
}

}  // namespace

std::function<void(Job&)> operation_for(const Call& call, const Library& library) {
  const Match found = match(library, call);
  if (found.offer != nullptr)
    return Implementation::all()
        .at(static_cast<std::size_t>(found.offer - library.offers.data()))
        .run;
  if (call.op == contract::Roundtrip::kName) return [](Job& job) { copy_raw_bytes(job, {}); };
  throw Unsupported(found.lack);
}

std::vector<Implementation::Entry>& Implementation::all() {
  static std::vector<Entry> entries;
  return entries;
}

Library load_library(const std::vector<std::string>& settings) {
  Library library = adapter::load(settings);
  for (const Implementation::Entry& entry : Implementation::all())
    library.offers.push_back(entry.offer());
  return library;
}

Response execute(Request request, const Library& library, Device& device, Soak& soak) {
  const ScalarType type = request.call.type;
  const auto failure = [](Outcome outcome, const std::string& message) {
    return Response{outcome, message, {}, {}, {}};
  };
  try {
    if (std::optional<Buffer> result = soak.answer(request)) {
      Response response;
      response.buffers.push_back(std::move(*result));
      return response;
    }
    const auto operation = operation_for(request.call, library);
    return run_as_called(std::move(request), device, operation);
  } catch (const Unsupported& error) {
    return failure(Outcome::Unsupported, error.what());
  } catch (const Mishap& mishap) {
    Response response = failure(mishap.outcome, mishap.what());
    response.signal = mishap.signal;
    return response;
  } catch (const std::exception& error) {
    const std::optional<std::string> limit = adapter::limit_behind(error, type);
    return limit ? failure(Outcome::Unsupported, *limit) : failure(Outcome::Error, describe(error));
  } catch (const char* text) {  // Some libraries throw strings.
    return failure(Outcome::Error, text);
  }
}

// No kernel touches the bytes, so no value has an excuse to change.
void copy_raw_bytes(Job& job, const contract::Roundtrip& /*call*/) {
  const std::size_t size = size_of(job.type());
  const Placement& x = job.placement(contract::kX);
  if (x.count() == 0) return;
  job.memory(contract::kResult)
      .copy(job.placement(contract::kResult).first() * size, x.count() * size,
            job.memory(contract::kX), x.first() * size);
}

}  // namespace vclcheck
