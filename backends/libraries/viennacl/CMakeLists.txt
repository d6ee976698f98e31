find_path(ViennaCL_INCLUDE_DIR viennacl/forwards.h HINTS ${ViennaCL_ROOT} ENV ViennaCL_ROOT
  PATH_SUFFIXES include NO_CACHE)
if(NOT ViennaCL_INCLUDE_DIR OR (ViennaCL_ROOT AND NOT EXISTS "${ViennaCL_ROOT}/viennacl/forwards.h"
    AND NOT EXISTS "${ViennaCL_ROOT}/include/viennacl/forwards.h"))
  message(FATAL_ERROR "ViennaCL not found: install libviennacl-dev, or set ViennaCL_ROOT to a copy")
endif()

# ViennaCL's version macros lag behind its releases, so results also carry a hash of its headers.
file(GLOB_RECURSE viennacl_headers "${ViennaCL_INCLUDE_DIR}/viennacl/*")
set(viennacl_hash "")
foreach(header IN LISTS viennacl_headers)
  file(SHA1 "${header}" header_hash)
  string(SHA1 viennacl_hash "${viennacl_hash}${header_hash}")
endforeach()
string(SUBSTRING "${viennacl_hash}" 0 12 viennacl_hash)
file(STRINGS "${ViennaCL_INCLUDE_DIR}/viennacl/version.hpp" viennacl_version REGEX "_VERSION +[0-9]")
string(REGEX MATCHALL "[0-9]+" viennacl_version "${viennacl_version}")
list(JOIN viennacl_version "." viennacl_version)

# Parsing ViennaCL dominates the build, so the operations are compiled in few translation units: the
# folders that the further arguments join, as in dense+vector. The rest of the adapter joins `core`.
function(vclcheck_add_viennacl_worker backend api extension)
  set(target vclcheck-worker-${backend})
  vclcheck_add_worker(${backend} ${api})
  file(GLOB groups CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/ops" ops/*)
  string(REPLACE "+" ";" joined "${ARGN}")
  list(REMOVE_ITEM groups ${joined})
  foreach(group IN LISTS groups ARGN)
    string(REPLACE "+" ";" folders "${group}")
    list(GET folders 0 name)
    list(TRANSFORM folders REPLACE "(.+)" "ops/\\1/*.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${folders})
    if(name STREQUAL "core")
      file(GLOB adapter CONFIGURE_DEPENDS *.cpp ${backend}/*.cpp)
      list(PREPEND sources ${adapter})
    endif()
    list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"  // NOLINT\n")
    list(JOIN sources "" includes)
    set(unit "${CMAKE_CURRENT_BINARY_DIR}/${backend}/${name}.${extension}")
    file(CONFIGURE OUTPUT "${unit}" CONTENT "@includes@" @ONLY)
    target_sources(${target} PRIVATE "${unit}")
  endforeach()
  string(TOUPPER ${backend} macro)
  target_compile_definitions(${target} PRIVATE VIENNACL_WITH_${macro} VIENNACL_WITH_UBLAS
    "VCLCHECK_VIENNACL_COPY=\"${viennacl_version} (headers ${viennacl_hash})\"")
  target_include_directories(${target} PRIVATE ${backend})
  target_include_directories(${target} SYSTEM PRIVATE
    "${ViennaCL_INCLUDE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/${backend}")
endfunction()

if(TARGET vclcheck_api_cuda)
  vclcheck_add_viennacl_worker(cuda cuda cu core+dense sparse+spectral)
  # GCC imagines a matrix with 2^64 - 1 rows in ViennaCL's copy from uBLAS.
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/cuda/sparse.cu"
    PROPERTIES COMPILE_OPTIONS -Xcompiler=-Wno-alloc-size-larger-than)
endif()

if(TARGET vclcheck_api_opencl)
  include(opencl/embed_kernels.cmake)
  vclcheck_embed_kernels("${CMAKE_CURRENT_BINARY_DIR}/opencl/kernel_sources.hpp")
  vclcheck_add_viennacl_worker(opencl opencl cpp core+dense+iterative+vector sparse+spectral)
  target_link_options(vclcheck-worker-opencl PRIVATE
    LINKER:--wrap=clEnqueueNDRangeKernel,--wrap=clGetDeviceInfo)
endif()

if(TARGET vclcheck_api_host)
  vclcheck_add_viennacl_worker(openmp host cpp core+dense)
  # Unrolling is only a hint.
  target_compile_options(vclcheck-worker-openmp PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/openmp/sparse.cpp" "${CMAKE_CURRENT_BINARY_DIR}/opencl/sparse.cpp"
    PROPERTIES COMPILE_OPTIONS "$<$<AND:$<BOOL:${CMAKE_CROSSCOMPILING}>,$<CXX_COMPILER_ID:GNU>>:-Wno-alloc-size-larger-than>")
endif()
