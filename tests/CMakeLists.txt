find_package(GTest REQUIRED)
# The system's Python is the one that has the packaged NumPy and Selenium.
if(NOT DEFINED Python3_ROOT_DIR)
  set(Python3_ROOT_DIR /usr)
endif()
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# vclcheck_add_script_tests(<labels> <module of tests/program>...)
function(vclcheck_add_script_tests labels)
  foreach(name IN LISTS ARGN)
    add_test(NAME program/${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/program")
    set_tests_properties(program/${name} PROPERTIES LABELS "${labels}" TIMEOUT 1500
      ENVIRONMENT "VCLCHECK_BUILD=${helpers};VCLCHECK_PROGRAM=${PROJECT_BINARY_DIR}/bin/vclcheck")
  endforeach()
endfunction()

set(helpers "${PROJECT_BINARY_DIR}")
if(VCLCHECK_PLAIN_BUILD)
  # Drivers do not run under a sanitizer, so the workers and the faults come from that build.
  set(helpers "${VCLCHECK_PLAIN_BUILD}")
  file(CREATE_LINK "${helpers}/libexec" "${PROJECT_BINARY_DIR}/libexec" SYMBOLIC)
endif()
if(VCLCHECK_SANITIZE STREQUAL "thread")
  vclcheck_add_script_tests(unit bad_drivers interruptions journals ctest libraries shrink links
    soak.Soak.test_all_devices_run_every_phase_and_the_totals_add_up)
  return()
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
vclcheck_group_by_folder(unit_tests)
target_link_libraries(unit_tests PRIVATE vclcheck_tools GTest::gmock GTest::gtest_main)
vclcheck_offer_headers(unit_tests PRIVATE tests)
target_compile_definitions(unit_tests PRIVATE VCLCHECK_CASES="${PROJECT_SOURCE_DIR}/cases")
# They check values, and compile far faster unoptimised.
target_compile_options(unit_tests PRIVATE -O0)
foreach(source IN LISTS unit_sources)
  file(STRINGS "${source}" suites REGEX "^TEST\\(")
  list(TRANSFORM suites REPLACE "^TEST\\(([A-Za-z]+),.*" "\\1")
  list(APPEND all_suites ${suites})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${unit_sources})
list(REMOVE_DUPLICATES all_suites)
foreach(suite IN LISTS all_suites)
  add_test(NAME unit/${suite} COMMAND unit_tests --gtest_filter=${suite}.*)
  set_tests_properties(unit/${suite} PROPERTIES LABELS "unit;quick")
endforeach()

vclcheck_add_script_tests("unit;quick" commands bad_drivers interruptions journals reports ctest
  caveats completeness overwriting digits shrink libraries matrix_files judge groups help)
vclcheck_add_script_tests(unit links)
if(VCLCHECK_PLAIN_BUILD)
  vclcheck_add_script_tests(unit soak
    hunt.Hunt.test_the_seed_repeats_it
    hunt.Hunt.test_it_finds_a_fault_that_the_suite_misses_and_keeps_one_small_case
    hunt.Hunt.test_an_interruption_keeps_what_has_run
    explain.Explain.test_a_miscompiled_kernel_is_named_from_a_reproducer
    explain.Explain.test_a_wrong_transfer_is_the_drivers
    explain.Explain.test_mistakes_in_a_kernel_are_the_librarys
    explain.Explain.test_a_race_is_blamed_if_it_is_the_cause
    explain.Explain.test_no_program_starts_from_what_the_host_made_of_wrong_results)
  return()
endif()
vclcheck_add_script_tests(unit page slurm)
if(TARGET vclcheck-worker-opencl AND TARGET vclcheck-worker-openmp)
  vclcheck_add_script_tests(unit ssh)
endif()

add_executable(fake_worker faults/fake_worker.cpp)
target_link_libraries(fake_worker PRIVATE vclcheck_protocol)

add_executable(lossy_worker faults/lossy_worker.cpp)
target_link_libraries(lossy_worker PRIVATE vclcheck_targets)

function(vclcheck_add_opencl_module name source)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE vclcheck_options OpenCL::OpenCL ${CMAKE_DL_LIBS})
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  # The module's own C++ runtime must not replace the driver's.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()

if(TARGET vclcheck-worker-opencl)
  find_package(OpenCL REQUIRED)
  vclcheck_add_opencl_module(vclcheck_faults faults/layer.cpp)
  vclcheck_add_opencl_module(vclcheck_flipper faults/flipper.cpp)
  vclcheck_add_opencl_module(vclcheck_poser faults/poser.cpp)
  vclcheck_add_opencl_module(vclcheck_swapper faults/swapper.cpp)
  vclcheck_add_opencl_module(vclcheck_broken_driver faults/broken_driver.cpp)
  vclcheck_add_script_tests(unit other_devices own_kernels real_kernels)
  set_tests_properties(program/other_devices program/own_kernels program/real_kernels PROPERTIES RESOURCE_LOCK vclcheck-cpu)
endif()

if(TARGET vclcheck-worker-clblast)
  vclcheck_add_script_tests(unit clblast)
  set_tests_properties(program/clblast PROPERTIES RESOURCE_LOCK vclcheck-cpu)
endif()

if(TARGET vclcheck-worker-blas)
  vclcheck_add_script_tests(unit blas released own_programs reproducers)
endif()

if(TARGET vclcheck-worker-cuda)
  add_executable(fake_cuda_worker faults/fake_cuda.cpp ../backends/apis/cuda/devices.cpp)
  # The toolkit's headers, without its runtime.
  target_include_directories(fake_cuda_worker SYSTEM PRIVATE
    "$<TARGET_PROPERTY:vclcheck_api_cuda,INCLUDE_DIRECTORIES>")
  target_link_libraries(fake_cuda_worker PRIVATE vclcheck_worker)
  vclcheck_add_script_tests(unit cuda_cards)
endif()

if(TARGET vclcheck-worker-opencl AND TARGET vclcheck-worker-openmp)
  vclcheck_add_script_tests(unit lost_precision real_devices install docs try hunt poses explain soak known_issues formulas)
  add_test(NAME mutations/quick
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/faults/mutate.py" "${PROJECT_BINARY_DIR}" --quick)
  set_tests_properties(mutations/quick PROPERTIES LABELS unit)
  set_tests_properties(mutations/quick program/lost_precision program/real_devices program/install program/docs
    program/hunt program/poses program/explain program/soak program/known_issues program/formulas
    PROPERTIES RESOURCE_LOCK vclcheck-cpu)
endif()

if(TARGET _core AND TARGET vclcheck-worker-own-opencl)
  vclcheck_add_script_tests(unit python)
endif()

if(TARGET vclcheck_judge AND TARGET vclcheck_own_code)
  # It is never built here, and only lets clang-tidy read these.
  add_library(only_linted OBJECT EXCLUDE_FROM_ALL ../examples/gtest/products.cpp ../backends/libraries/own/no_programs.cpp
    coverage/keep_counts.cpp)
  vclcheck_offer_headers(only_linted PRIVATE backends/libraries/own)
  target_link_libraries(only_linted PRIVATE vclcheck::judge vclcheck_worker GTest::gmock)
endif()

# Keeps the fuzzers compiling where they cannot be linked.
add_library(fuzzers_compiled OBJECT fuzz/fuzzers.cpp)
target_compile_definitions(fuzzers_compiled PRIVATE VCLCHECK_FUZZ=table)
target_link_libraries(fuzzers_compiled PRIVATE vclcheck_tools)

if(VCLCHECK_SANITIZE MATCHES "fuzzer")
  add_custom_target(fuzzers)
  foreach(parser matrix_market npy npz gzip table printed octave harwell_boeing
      case_file operation_file library_file expression protocol link kernel_source)
    add_executable(fuzz_${parser} fuzz/fuzzers.cpp)
    target_compile_definitions(fuzz_${parser} PRIVATE VCLCHECK_FUZZ=${parser})
    target_link_libraries(fuzz_${parser} PRIVATE vclcheck_tools -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${parser})
  endforeach()
endif()
