# Builds vclcheck, tests every device and, if asked, submits to CDash.
#
#   ctest -S dashboard.cmake [-DSUBMIT_URL=https://HOST/submit.php?project=NAME] [-DLABEL=opencl]
#         [-DBINARY=folder] [-DMODEL=Nightly] [-DOPTIONS=-DVCLCHECK_BACKENDS=opencl]
#
# From an install, or with -DPROGRAM=path/to/vclcheck, nothing is built, and -DCASES=folder may
# name other cases than the shipped ones.
cmake_minimum_required(VERSION 3.18)

if(NOT BINARY)
  set(BINARY vclcheck-dashboard)
endif()
if(NOT MODEL)
  set(MODEL Experimental)
endif()
if(NOT LABEL)
  set(LABEL "opencl|cuda|openmp")
endif()
get_filename_component(CTEST_SOURCE_DIRECTORY "${CTEST_SCRIPT_DIRECTORY}/.." ABSOLUTE)
get_filename_component(CTEST_BINARY_DIRECTORY "${BINARY}" ABSOLUTE)
if(NOT PROGRAM AND NOT EXISTS "${CTEST_SOURCE_DIRECTORY}/CMakeLists.txt")
  set(PROGRAM "${CTEST_SOURCE_DIRECTORY}/../../bin/vclcheck")
endif()
cmake_host_system_information(RESULT CTEST_SITE QUERY HOSTNAME)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(CTEST_BUILD_NAME vclcheck)
set(CTEST_CMAKE_GENERATOR Ninja)
set(CTEST_NIGHTLY_START_TIME "00:00:00 UTC")
# A passing test's measurements come last, and CTest would cut its output after 1 KiB.
set(CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 65536)
set(CTEST_TEST_TIMEOUT 86400)
set(ENV{VCLCHECK_MEASUREMENTS} 1)

ctest_start(${MODEL})
if(PROGRAM)
  get_filename_component(PROGRAM "${PROGRAM}" ABSOLUTE)
  set(paths "")
  foreach(path IN LISTS CASES)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND paths "${path}")
  endforeach()
  execute_process(COMMAND "${PROGRAM}" ctest init ${paths}
    WORKING_DIRECTORY "${CTEST_BINARY_DIRECTORY}" RESULT_VARIABLE failed)
else()
  ctest_configure(OPTIONS "-DVCLCHECK_BUILD_TESTS=OFF;${OPTIONS}" RETURN_VALUE failed)
  if(NOT failed)
    ctest_build(PARALLEL_LEVEL ${cores} RETURN_VALUE failed)
  endif()
endif()
if(NOT failed)
  ctest_read_custom_files("${CTEST_BINARY_DIRECTORY}")
  ctest_test(INCLUDE_LABEL "${LABEL}" PARALLEL_LEVEL ${cores} RETURN_VALUE failed)
endif()
if(SUBMIT_URL)
  ctest_submit(SUBMIT_URL "${SUBMIT_URL}" RETRY_COUNT 2 RETRY_DELAY 5)
endif()
if(failed)
  message(FATAL_ERROR "vclcheck: the build or a test failed; see ${CTEST_BINARY_DIRECTORY}")
endif()
