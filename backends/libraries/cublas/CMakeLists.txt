if(NOT TARGET vclcheck_api_cuda)
  return()
endif()
foreach(header cublas_v2 cusolverDn)
  find_path(VCLCHECK_${header}_DIR ${header}.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  mark_as_advanced(VCLCHECK_${header}_DIR)
  if(NOT VCLCHECK_${header}_DIR)
    message(STATUS "vclcheck: leaving out cuBLAS, because ${header}.h was not found "
      "(NVIDIA's libcublas-dev and libcusolver-dev)")
    return()
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ops/*.cpp)
vclcheck_add_worker(cublas cuda ${sources})
vclcheck_offer_headers(vclcheck-worker-cublas PRIVATE backends/libraries/column_major)
target_include_directories(vclcheck-worker-cublas SYSTEM PRIVATE
  "${VCLCHECK_cublas_v2_DIR}" "${VCLCHECK_cusolverDn_DIR}")
set_target_properties(vclcheck-worker-cublas PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
