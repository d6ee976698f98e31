add_library(vclcheck_api STATIC judge/question.cpp judge/views.cpp)
vclcheck_group_by_folder(vclcheck_api)
vclcheck_offer_headers(vclcheck_api PUBLIC api/judge)
target_include_directories(vclcheck_api PUBLIC include)
target_link_libraries(vclcheck_api PUBLIC vclcheck_judging)

# They find the shipped operations from their own place, which is beside bin/.
function(vclcheck_make_self_contained target)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  # Their operator new, which asks for huge pages, must not become that of a user's program.
  set(exports "${PROJECT_BINARY_DIR}/api/exports.map")
  file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: PyInit_*; extern \"C++\" { vclcheck::judge*; }; local: *; };\n")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
  target_link_libraries(${target} PRIVATE $<TARGET_OBJECTS:vclcheck_large_blocks_code>)
endfunction()

add_library(vclcheck_judge SHARED library.cpp)
add_library(vclcheck::judge ALIAS vclcheck_judge)
vclcheck_make_self_contained(vclcheck_judge)
set_target_properties(vclcheck_judge PROPERTIES EXPORT_NAME judge VCLCHECK_SHARES_RUNTIME ON
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(vclcheck_judge PRIVATE vclcheck_api)
target_compile_features(vclcheck_judge INTERFACE cxx_std_17)
target_include_directories(vclcheck_judge INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
install(TARGETS vclcheck_judge EXPORT vclcheck-targets DESTINATION lib)
install(DIRECTORY include/vclcheck DESTINATION include)

if(VCLCHECK_BUILD_PYTHON)
  add_subdirectory(python)
endif()
