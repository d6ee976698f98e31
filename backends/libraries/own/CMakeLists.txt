if(TARGET vclcheck_api_opencl)
  vclcheck_add_worker(own-opencl opencl opencl.cpp)
endif()

if(TARGET vclcheck_api_host)
  vclcheck_add_worker(own-program host program.cpp)
endif()

if(TARGET vclcheck_api_cuda)
  find_path(VCLCHECK_nvrtc_DIR nvrtc.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  mark_as_advanced(VCLCHECK_nvrtc_DIR)
  # From that release on, the runtime can load compiled code.
  if(VCLCHECK_nvrtc_DIR AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    vclcheck_add_worker(own-cuda cuda cuda.cpp)
    target_include_directories(vclcheck-worker-own-cuda SYSTEM PRIVATE "${VCLCHECK_nvrtc_DIR}")
  else()
    message(STATUS "vclcheck: leaving out users' CUDA kernels, which need CUDA 12.8 and nvrtc.h")
  endif()
endif()
