#include "harness/targets/bound_target.hpp"

namespace vclcheck {

std::unique_ptr<Worker> BoundTarget::launch(const Surroundings& surroundings,
                                            StepObserver* observer) const {
  Launch wanted{
      worker.name, {"serve", device.id}, surroundings, worker.needs_scratch, choice.files};
  wanted.arguments.insert(wanted.arguments.end(), choice.words.begin(), choice.words.end());
  return std::make_unique<Worker>(wanted, observer, *launcher);
}

void BoundTarget::await(Worker& launched, Seconds timeout) const {
  const Inventory served = launched.inventory(timeout);
  if (served.devices.empty()) throw Refusal(Status::Error, served.note, launched.take_output());
  if (served.devices.size() != 1 || served.devices[0].id != device.id)
    throw WorkerFailure(Status::Error, "the worker serves another device", launched.take_output());
  if (served.library.name != choice.served_as)
    throw WorkerFailure(Status::Error, "the worker serves another library", launched.take_output());
}

}  // namespace vclcheck
