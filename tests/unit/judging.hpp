#pragma once

#include "reference/judge/judge.hpp"
#include "reference/packing.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck {

using Kind = Verdict::Kind;
using Values = std::vector<double>;
using Answer = std::map<std::string, Values>;

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

inline DeviceInfo exact_device() {
  DeviceInfo device;
  device.f32_denormals = true;
  return device;
}

/// What a device returns that writes `answer` into the buffers of those names, and zeros into its
/// other outputs. Further names are results that the device sizes itself.
inline Response response_with(const Problem& problem, Answer answer) {
  Response response{Outcome::Done, "", pack(problem, {}).buffers, {}, {}};
  for (std::size_t i = 0; i < problem.parcels.size(); ++i) {
    Buffer& buffer = response.buffers[i];
    if (!problem.parcels[i].writable) continue;
    const Array values = array_of(buffer.type, extract(buffer).extent, answer[buffer.name]);
    buffer = embed(buffer.name, values, buffer.placement);
    answer.erase(buffer.name);
  }
  for (const auto& [name, values] : answer) {
    const Extent extent = Extent::vector(values.size());
    const ScalarType type = name == "result.values" ? problem.call.type : ScalarType::U32;
    response.buffers.push_back(embed(name, array_of(type, extent, values), place(extent)));
  }
  return response;
}

inline Response response_with(const Problem& problem, const Values& values) {
  return response_with(problem, Answer{{problem.checks.front().name, values}});
}

inline Verdict verdict_of(const Problem& problem, Response response,
                          const DeviceInfo& device = exact_device(),
                          const Problem* flushed = nullptr) {
  return judge(problem, pack(problem, {}), std::move(response), device, flushed);
}

template <typename Result>
Verdict verdict_of(const Problem& problem, const Result& result) {
  return verdict_of(problem, response_with(problem, result), exact_device());
}

inline Verdict verdict_on(const std::string& body, const Values& values,
                          const DeviceInfo& device = exact_device()) {
  const Problem problem = prepare(case_of(body), 1);
  return verdict_of(problem, response_with(problem, values), device);
}

inline Verdict verdict_on_all(const std::string& body, const Answer& answer) {
  return verdict_of(prepare(case_of(body), 1), answer);
}

}  // namespace vclcheck
