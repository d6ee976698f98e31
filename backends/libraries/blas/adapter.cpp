#include "backends/worker/adapter.hpp"

#include <cstring>

#include "backends/apis/host/devices.hpp"
#include "backends/apis/host/heap.hpp"
#include "backends/libraries/blas/own_threads.hpp"
#include "backends/libraries/blas/version.hpp"
#include "backends/libraries/column_major/memory.hpp"

namespace vclcheck {

Library adapter::load(const std::vector<std::string>& settings) {
  if (settings.size() > 1) throw std::invalid_argument("blas takes one setting, as in blas=PATH");
  const std::string setting = settings.empty() ? "" : settings.front();
  blas::load_installation(setting);
  Library library{"blas", setting, blas::version_of(blas::installation())};
  library.habits.finds_first_of_ties = true;
  library.takes_callers = true;
  library.takes_threads = blas::takes_threads();
  return library;
}

Inventory adapter::discover() {
  return host::discover();
}

std::unique_ptr<Device> adapter::open(const std::string& id) {
  return host::open_with_heap(id);
}

std::optional<std::string> adapter::limit_behind(const std::exception& /*error*/,
                                                 ScalarType /*type*/) {
  return std::nullopt;
}

std::byte* column_major::address_of(const Memory& memory) {
  return host::address_of(memory);
}

void column_major::copy_runs(Runs from, Runs to, std::size_t length, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(to.start + i * to.pitch, from.start + i * from.pitch, length);
}

void column_major::zero_runs(Runs runs, std::size_t length, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) std::memset(runs.start + i * runs.pitch, 0, length);
}

}  // namespace vclcheck
