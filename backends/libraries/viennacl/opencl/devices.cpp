#include "backends/apis/opencl/devices.hpp"

#include <viennacl/ocl/backend.hpp>

#include "backends/libraries/viennacl/backend.hpp"
#include "backends/worker/adapter.hpp"

namespace vclcheck {

Inventory adapter::discover() {
  return opencl::discover();
}

DeviceInfo backend::select(const std::string& id) {
  const opencl::Selected device = opencl::select(id);
  viennacl::ocl::setup_context(0, viennacl::ocl::device(device.handle));
  if (viennacl::ocl::current_context().current_device().id() != device.handle) {
    throw std::runtime_error("ViennaCL chose another device than " + id);
  }
  return device.info;
}

void backend::synchronize() {
  VIENNACL_ERR_CHECK(clFinish(viennacl::ocl::get_queue().handle().get()));
}

bool backend::owns(const Handle& handle) {
  return handle.get_active_handle_id() == viennacl::OPENCL_MEMORY &&
         handle.opencl_handle().context().handle().get() ==
             viennacl::ocl::current_context().handle().get();
}

}  // namespace vclcheck
