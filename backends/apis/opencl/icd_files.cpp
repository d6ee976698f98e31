#include "backends/apis/opencl/icd_files.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "backends/apis/opencl/query.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck::opencl {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

/// The .icd files and libraries that the loader is told to use, by the rules of libOpenCL(7).
std::set<fs::path> registered_drivers() {
  std::set<fs::path> drivers;
  std::istringstream libraries(variable("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(libraries, library, ':');) {
    if (!library.empty()) drivers.insert(library);
  }
  const fs::path folder = variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  const fs::path chosen = variable("OCL_ICD_VENDORS", folder.string());
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(chosen, no_folder)) {
    if (entry.path().extension() == ".icd") drivers.insert(entry.path());
  }
  // Any other name is a folder that is not there, which registers no driver.
  const bool names_a_driver =
      chosen.extension() == ".icd" || chosen.filename().string().find(".so") != std::string::npos;
  if (no_folder && names_a_driver) {
    const bool is_in_folder = !chosen.has_parent_path() && fs::exists(folder / chosen, no_folder);
    drivers.insert(is_in_folder ? folder / chosen : chosen);
  }
  return drivers;
}

struct Fault {
  std::string text;  ///< Empty if there is none.
  Trouble::Kind kind = Trouble::Kind::Broken;
};

/// The library stays loaded, since drivers do not survive unloading.
Fault fault_of_library(const std::string& library) {
  std::string error;
  void* const handle = os::load_library(library, error);
  if (handle == nullptr) return {"cannot be loaded: " + error};
  auto* const find = reinterpret_cast<void* (*)(const char*)>(
      os::symbol_in(handle, "clGetExtensionFunctionAddress"));
  auto* const list = reinterpret_cast<decltype(clGetPlatformIDs)*>(
      find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (list == nullptr) return {fmt::format("is no ICD: {} lacks clIcdGetPlatformIDsKHR", library)};
  cl_uint count = 0;
  const cl_int status = list(0, nullptr, &count);
  if (status == CL_SUCCESS && count > 0) return {};
  // Some drivers have a platform only if they find their hardware.
  const bool has_answered = status == CL_SUCCESS || status == CL_PLATFORM_NOT_FOUND_KHR;
  return {fmt::format("offers no platform: {} gave {}", library, status_text(status)),
          has_answered ? Trouble::Kind::NoHardware : Trouble::Kind::Broken};
}

Fault fault_of(const fs::path& driver) {
  if (driver.extension() != ".icd") return fault_of_library(driver.string());
  std::ifstream file(driver);
  if (!file) return {"cannot be read"};
  std::string library;
  std::getline(file, library);
  boost::trim(library);
  return library.empty() ? Fault{"names no library"} : fault_of_library(library);
}

}  // namespace

std::vector<Trouble> drivers_without_platform() {
  std::vector<Trouble> troubles;
  if (!os::kRegistersDriversInFiles) return troubles;
  for (const fs::path& driver : registered_drivers()) {
    const Fault fault = fault_of(driver);
    if (fault.text.empty()) continue;
    troubles.push_back({fault.kind,
                        {driver.filename().string(), driver.string()},
                        fmt::format("driver {} {}", driver.string(), fault.text)});
  }
  return troubles;
}

}  // namespace vclcheck::opencl
