# ViennaCL lies on the system's include path. For all code but its own adapter, a header that
# refuses to compile stands in front of the one that each of ViennaCL's headers includes.
set(no_viennacl "${CMAKE_CURRENT_BINARY_DIR}/no_viennacl")
file(CONFIGURE OUTPUT "${no_viennacl}/viennacl/forwards.h"
  CONTENT "#error ViennaCL belongs in backends/libraries/viennacl\n")

add_library(vclcheck_worker STATIC worker/execute.cpp worker/job.cpp worker/main.cpp)
vclcheck_group_by_folder(vclcheck_worker)
vclcheck_offer_headers(vclcheck_worker PUBLIC backends/worker)
target_include_directories(vclcheck_worker PRIVATE "${no_viennacl}")
target_link_libraries(vclcheck_worker PUBLIC
  vclcheck_protocol Boost::headers fmt::fmt-header-only ${CMAKE_DL_LIBS})

function(vclcheck_add_api name)
  file(GLOB sources CONFIGURE_DEPENDS apis/${name}/*.cpp)
  add_library(vclcheck_api_${name} STATIC ${sources})
  vclcheck_group_by_folder(vclcheck_api_${name})
  target_sources(vclcheck_api_${name} PRIVATE ${ARGN})
  vclcheck_offer_headers(vclcheck_api_${name} PUBLIC backends/apis)
  target_include_directories(vclcheck_api_${name} PRIVATE "${no_viennacl}")
  target_link_libraries(vclcheck_api_${name} PUBLIC vclcheck_worker)
endfunction()

if("cuda" IN_LIST VCLCHECK_BACKENDS)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # PTX for the oldest GPU that CUDA 13 serves: the driver compiles it for the card at hand.
      set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
    endif()
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 17)
    find_package(CUDAToolkit REQUIRED)
    vclcheck_add_api(cuda apis/cuda/probe.cu)
    target_link_libraries(vclcheck_api_cuda PUBLIC CUDA::cudart_static)
  else()
    message(STATUS "vclcheck: leaving out the CUDA backend, because nvcc was not found")
  endif()
endif()

if("opencl" IN_LIST VCLCHECK_BACKENDS)
  find_package(OpenCL QUIET)
  if(OpenCL_FOUND)
    vclcheck_add_api(opencl)
    target_compile_definitions(vclcheck_api_opencl PUBLIC CL_TARGET_OPENCL_VERSION=120)
    target_link_libraries(vclcheck_api_opencl PUBLIC OpenCL::OpenCL)
  else()
    message(STATUS "vclcheck: leaving out the OpenCL backend, because its headers or ICD loader "
      "were not found (ocl-icd-opencl-dev)")
  endif()
endif()

if("openmp" IN_LIST VCLCHECK_BACKENDS)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    vclcheck_add_api(host)
    target_compile_definitions(vclcheck_api_host PRIVATE
      "VCLCHECK_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      # A node with no compiler may lack libgomp.
      target_compile_options(vclcheck_api_host PUBLIC -fopenmp)
      target_link_libraries(vclcheck_api_host PUBLIC -l:libgomp.a Threads::Threads)
    else()
      target_link_libraries(vclcheck_api_host PUBLIC OpenMP::OpenMP_CXX)
    endif()
  else()
    message(STATUS "vclcheck: leaving out the OpenMP backend, because the compiler lacks OpenMP")
  endif()
endif()

add_custom_target(vclcheck_workers)

# vclcheck_add_worker(<name> <api> <source>...), called from a folder of libraries/.
function(vclcheck_add_worker name api)
  set(target vclcheck-worker-${name})
  add_executable(${target} ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME library)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE folder)
  vclcheck_offer_headers(${target} PRIVATE ${folder})
  if(NOT library STREQUAL "viennacl")
    target_include_directories(${target} PRIVATE "${no_viennacl}")
  endif()
  target_link_libraries(${target} PRIVATE vclcheck_api_${api})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/vclcheck")
  install(TARGETS ${target} DESTINATION libexec/vclcheck)
  add_dependencies(vclcheck_workers ${target})
endfunction()

file(GLOB libraries CONFIGURE_DEPENDS libraries/*/CMakeLists.txt)
foreach(library IN LISTS libraries)
  cmake_path(GET library PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

if(TARGET vclcheck_api_opencl)
  add_subdirectory(steps)
endif()
