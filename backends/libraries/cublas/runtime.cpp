#include "backends/libraries/cublas/runtime.hpp"

#include <array>
#include <mutex>
#include <optional>
#include <vector>

#include "backends/worker/shared_object.hpp"
#include "backends/worker/unsupported.hpp"

namespace vclcheck::cublas {
namespace {

cublasMath_t chosen_math = CUBLAS_DEFAULT_MATH;
std::optional<SharedObject> blas_object;
std::optional<SharedObject> solver_object;
std::string solver_lack;

cublasMath_t math_named(const std::string& name) {
  if (name == "default") return CUBLAS_DEFAULT_MATH;
  if (name == "pedantic") return CUBLAS_PEDANTIC_MATH;
  if (name == "tf32") return CUBLAS_TF32_TENSOR_OP_MATH;
  throw std::invalid_argument("cublas has no math mode '" + name +
                              "'; it has default, pedantic and tf32");
}

SharedObject nvidia_library(const std::string& name, int major) {
  const std::string file = "lib" + name + ".so";
  return {{file + "." + std::to_string(major), file},
          "install NVIDIA's package lib" + name + "-" + std::to_string(CUDART_VERSION / 1000) +
              "-" + std::to_string(CUDART_VERSION % 1000 / 10) + ", or nvidia-" + name +
              " from PyPI, where the loader finds it"};
}

template <typename Function>
Function* function_in(const std::optional<SharedObject>& object, const char* name) {
  auto* const found = object.value().find<Function>(name);
  if (found == nullptr) throw Unsupported(std::string("this release has no ") + name);
  return found;
}

template <typename GetProperty>
std::string release_of(const std::optional<SharedObject>& object, const char* get_property) {
  std::string release;
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    check(function_in<GetProperty>(object, get_property)(part, &number), get_property);
    release += (release.empty() ? "" : ".") + std::to_string(number);
  }
  return release;
}

[[noreturn]] void refuse(const char* function, const std::string& status, bool is_a_lack) {
  const std::string text = std::string(function) + " returned " + status;
  if (is_a_lack) throw Unsupported(text);
  throw std::runtime_error(text);
}

/// Each thread has a handle of its own, as NVIDIA advises. They are slow to create, and so are kept
/// for later threads.
template <typename Handle>
class Borrowed {
 public:
  template <typename Create>
  explicit Borrowed(Create create) {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) idle_.push_back(create());
    handle_ = idle_.back();
    idle_.pop_back();
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() {
    const std::lock_guard lock(mutex_);
    idle_.push_back(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }

 private:
  static inline std::mutex mutex_;
  static inline std::vector<Handle> idle_;
  Handle handle_;
};

}  // namespace

std::string load_libraries(const std::string& math_mode) {
  chosen_math = math_named(math_mode);
  blas_object = nvidia_library("cublas", CUBLAS_VER_MAJOR);
  std::string version =
      "cuBLAS " + release_of<decltype(cublasGetProperty)>(blas_object, "cublasGetProperty");
  try {
    solver_object = nvidia_library("cusolver", CUSOLVER_VER_MAJOR);
  } catch (const adapter::Missing& lack) {
    solver_lack = lack.what();
    return version;
  }
  return version + ", cuSOLVER " +
         release_of<decltype(cusolverGetProperty)>(solver_object, "cusolverGetProperty");
}

const std::string& without_cusolver() {
  return solver_lack;
}

cublasComputeType_t accumulation_in_f32() {
  return chosen_math == CUBLAS_PEDANTIC_MATH ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F;
}

template <>
cublasHandle_t Runtime<cublasHandle_t>::handle() {
  thread_local const Borrowed<cublasHandle_t> own([] {
    cublasHandle_t created = nullptr;
    check(function_in<decltype(cublasCreate_v2)>(blas_object, "cublasCreate_v2")(&created),
          "cublasCreate");
    // Otherwise partial sums may be rounded to f16, against the declared accumulator.
    const auto math =
        static_cast<cublasMath_t>(chosen_math | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    check(function_in<decltype(cublasSetMathMode)>(blas_object, "cublasSetMathMode")(created, math),
          "cublasSetMathMode");
    return created;
  });
  return own.get();
}

template <>
cusolverDnHandle_t Runtime<cusolverDnHandle_t>::handle() {
  thread_local const Borrowed<cusolverDnHandle_t> own([] {
    cusolverDnHandle_t created = nullptr;
    check(function_in<decltype(cusolverDnCreate)>(solver_object, "cusolverDnCreate")(&created),
          "cusolverDnCreate");
    return created;
  });
  return own.get();
}

template <>
void* Runtime<cublasHandle_t>::function(const char* name) {
  return function_in<void>(blas_object, name);
}

template <>
void* Runtime<cusolverDnHandle_t>::function(const char* name) {
  return function_in<void>(solver_object, name);
}

// A handle of cuBLAS holds one of cuBLASLt, and the library has loaded the other.
template <>
cublasLtHandle_t Runtime<cublasLtHandle_t>::handle() {
  return reinterpret_cast<cublasLtHandle_t>(Runtime<cublasHandle_t>::handle());
}

template <>
void* Runtime<cublasLtHandle_t>::function(const char* name) {
  return function_in<void>(blas_object, name);
}

void check(cublasStatus_t status, const char* function) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  auto* const name = blas_object.value().find<const char*(cublasStatus_t)>("cublasGetStatusName");
  refuse(function, name != nullptr ? name(status) : "status " + std::to_string(status),
         status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH);
}

void check(cusolverStatus_t status, const char* function) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  // cuSOLVER has no function that names them.
  constexpr std::array kNames{"SUCCESS",          "NOT_INITIALIZED", "ALLOC_FAILED",
                              "INVALID_VALUE",    "ARCH_MISMATCH",   "MAPPING_ERROR",
                              "EXECUTION_FAILED", "INTERNAL_ERROR",  "MATRIX_TYPE_NOT_SUPPORTED",
                              "NOT_SUPPORTED"};
  const auto number = static_cast<std::size_t>(status);
  refuse(function,
         number < kNames.size() ? std::string("CUSOLVER_STATUS_") + kNames.at(number)
                                : "status " + std::to_string(number),
         status == CUSOLVER_STATUS_NOT_SUPPORTED || status == CUSOLVER_STATUS_ARCH_MISMATCH);
}

}  // namespace vclcheck::cublas
