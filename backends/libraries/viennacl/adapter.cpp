#include "backends/worker/adapter.hpp"

#include "backends/libraries/viennacl/backend.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::adapter {
namespace {

class ViennaclDevice final : public Device {
 public:
  using Device::Device;

  std::unique_ptr<Memory> allocate(std::size_t bytes, bool /*fenced*/) override {
    Handle handle;
    viennacl::backend::memory_create(handle, bytes, viennacl::context());
    return std::make_unique<ViennaclMemory>(handle);
  }
  [[nodiscard]] std::optional<std::uint64_t> free_bytes() const override {
    return backend::free_bytes(info());
  }
  void synchronize() override { backend::synchronize(); }
  void compare(const BitComparison<Memory&>& comparison) override {
    backend::compare(comparison.with_handles(
        [](Memory& memory) -> Handle& { return dynamic_cast<ViennaclMemory&>(memory).handle(); }));
  }
};

}  // namespace

Library load(const std::vector<std::string>& settings) {
  if (!settings.empty()) throw std::invalid_argument("viennacl takes no setting");
  // The driver's compiler is under test, and this cache would bypass it.
  os::set_variable("VIENNACL_CACHE_PATH", "");
  Habits habits;
  habits.pivots = false;
  // Its iterations take an off-diagonal element for zero once it is below 1e-10 times a sum of two
  // others. That perturbs the tridiagonal matrix by up to 4e-10 norm(A), also in double.
  habits.spectral_threshold = 4e-10;
  habits.bisection_threshold = 1e-5;
  Library library{"viennacl", "", VCLCHECK_VIENNACL_COPY, habits};
#ifdef VIENNACL_WITH_OPENMP
  library.takes_threads = true;
#endif
  return library;
}

std::unique_ptr<Device> open(const std::string& id) {
  return std::make_unique<ViennaclDevice>(backend::select(id));
}

}  // namespace vclcheck::adapter
