#include "backends/worker/execute.hpp"

#include <boost/core/demangle.hpp>
#include <typeinfo>

#include "backends/worker/backend.hpp"
#include "backends/worker/job.hpp"

namespace vclcheck {
namespace {

std::map<std::string, Implementation::Function>& implementations() {
  static std::map<std::string, Implementation::Function> by_name;
  return by_name;
}

// ViennaCL's messages go on to ask for a bug report; the type and the first line name the error.
std::string describe(const std::exception& error) {
  const std::string text = error.what();
  return boost::core::demangle(typeid(error).name()) + ": " + text.substr(0, text.find('\n'));
}

}  // namespace

Implementation::Implementation(const char* op, Function function) noexcept {
  implementations().emplace(op, function);
}

Response execute(Request request, const DeviceInfo& device) {
  const ScalarType type = request.type;
  const auto failure = [](Outcome outcome, const std::string& message) {
    return Response{outcome, message, {}, {}, {}};
  };
  try {
    const auto found = implementations().find(request.op);
    if (found == implementations().end()) {
      return failure(Outcome::Error, "this worker has no operation '" + request.op + "'");
    }
    return Job(std::move(request), device).run(found->second);
  } catch (const Unsupported& error) {
    return failure(Outcome::Unsupported, error.what());
  } catch (const std::exception& error) {
    const std::optional<std::string> limit = backend::limit_behind(error, type);
    return limit ? failure(Outcome::Unsupported, *limit) : failure(Outcome::Error, describe(error));
  } catch (const char* text) {  // Parts of ViennaCL throw strings.
    return failure(Outcome::Error, text);
  }
}

}  // namespace vclcheck
