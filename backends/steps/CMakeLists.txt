vclcheck_add_worker(steps opencl replay.cpp)

add_library(vclcheck-recorder MODULE recorder.cpp)
target_link_libraries(vclcheck-recorder PRIVATE vclcheck_older_glibc vclcheck_protocol ${CMAKE_DL_LIBS})
target_include_directories(vclcheck-recorder SYSTEM PRIVATE "${OpenCL_INCLUDE_DIR}")
target_compile_definitions(vclcheck-recorder PRIVATE CL_TARGET_OPENCL_VERSION=120)
# Its C++ runtime must not replace the driver's.
set(exports "${CMAKE_CURRENT_BINARY_DIR}/recorder.map")
file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: cl*; local: *; };\n")
target_link_options(vclcheck-recorder PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(vclcheck-recorder PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/vclcheck")
install(TARGETS vclcheck-recorder DESTINATION libexec/vclcheck)
add_dependencies(vclcheck_workers vclcheck-recorder)
