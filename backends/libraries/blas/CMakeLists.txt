# fortran.hpp says why the byte order matters.
if(NOT TARGET vclcheck_api_host OR WIN32 OR CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ops/*.cpp)
vclcheck_add_worker(blas host ${sources})
vclcheck_offer_headers(vclcheck-worker-blas PRIVATE backends/libraries/column_major)
set_target_properties(vclcheck-worker-blas PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_options(vclcheck-worker-blas PRIVATE
  "LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/xerbla.list")
