#include "api/python/function_cases.hpp"

#include "api/judge/question.hpp"
#include "harness/base/progress.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/suite/own_library.hpp"
#include "harness/tools/fitting/made_cases.hpp"
#include "harness/tools/shrink/shrinker.hpp"

namespace vclcheck::api {
namespace {

constexpr const char* kLibraryFile = "function.library.toml";

/// It takes a while to read them, and a test file may ask many times.
const std::vector<NamedCase>& shipped_cases() {
  static const std::vector<NamedCase> cases = select_cases({}).cases;
  return cases;
}

}  // namespace

FunctionTrial::FunctionTrial(NamedCase named, const BoundTarget& target, std::uint64_t seed)
    : named_(std::move(named)),
      binding_(target.binding),
      trial_(PreparedCase(named_, seed).trial(target, binding_->route(named_.content))) {}

Judgement FunctionTrial::judged(const std::vector<Operand>& outputs) const {
  const Request& sent = *trial_.request;
  Response response{Outcome::Done, "", sent.buffers, {}, {}};
  for (const Operand& output : outputs) response.files.push_back({"", npy_content(output.values)});
  binding_->receive(*trial_.route, sent, response);
  if (response.outcome != Outcome::Done) throw std::invalid_argument(response.message);
  return judgement_of(
      judge(*trial_.problem, sent, std::move(response), any_device(), trial_.flushed.get()),
      named_.content.type);
}

FunctionCases::FunctionCases(const std::string& entry, std::uint64_t seed) : seed_(seed) {
  Progress::line().mute();
  const auto library =
      std::make_shared<const own::Library>(own::parse_library(entry, kLibraryFile));
  target_.library.name = library->name;
  target_.device = any_device();
  target_.device.backend = library->entries.front().backend;
  target_.binding = bind_entries(library, target_);
  for (const NamedCase& named : shipped_cases()) {
    if (library->entries.front().computes(*named.content.operation)) cases_.push_back(named);
  }
  add_fitted_cases({target_.binding}, cases_);
  add_made_cases({target_.binding}, kLibraryFile, cases_);
  const auto is_misfit = [&](const NamedCase& named) {
    return !target_.binding->route(named.content).layout;
  };
  cases_.erase(std::remove_if(cases_.begin(), cases_.end(), is_misfit), cases_.end());
}

NamedCase FunctionCases::smallest(const NamedCase& failing,
                                  const std::function<bool(const NamedCase&)>& still_fails) const {
  const auto named = [&](const Case& c) {
    return NamedCase{failing.id.substr(0, failing.id.rfind('/') + 1) + parameter_id(c), c,
                     failing.table};
  };
  return named(shrunk(failing.content, [&](const Case& c) {
    return target_.binding->route(c).layout && still_fails(named(c));
  }));
}

}  // namespace vclcheck::api
