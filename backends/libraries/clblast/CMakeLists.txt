if(NOT TARGET vclcheck_api_opencl OR WIN32)
  return()
endif()
find_path(CLBlast_INCLUDE_DIR clblast_c.h HINTS ${CLBlast_ROOT} ENV CLBlast_ROOT
  PATH_SUFFIXES include NO_CACHE)
if(NOT CLBlast_INCLUDE_DIR)
  message(STATUS "vclcheck: leaving out CLBlast, because clblast_c.h was not found (libclblast-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ops/*.cpp)
vclcheck_add_worker(clblast opencl ${sources})
set_target_properties(vclcheck-worker-clblast PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(vclcheck-worker-clblast SYSTEM PRIVATE "${CLBlast_INCLUDE_DIR}")
# See status.cpp.
target_link_options(vclcheck-worker-clblast PRIVATE LINKER:--export-dynamic-symbol=clEnqueueNDRangeKernel)
