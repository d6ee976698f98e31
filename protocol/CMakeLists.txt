set(system posix)
if(WIN32)
  set(system windows)
endif()
add_library(vclcheck_protocol STATIC channel.cpp device_id.cpp link.cpp relay.cpp target.cpp wire.cpp
  system/${system}.cpp system/${system}_process.cpp)
target_link_libraries(vclcheck_protocol PUBLIC vclcheck_options PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its loops over bytes are vectorised only at this level.
set_source_files_properties(link.cpp PROPERTIES COMPILE_OPTIONS -O3)
vclcheck_offer_headers(vclcheck_protocol PUBLIC protocol)
# The recorder of OpenCL calls is a shared object.
set_target_properties(vclcheck_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON)

# What replaces parts of the C and C++ runtimes in every program. Sanitizers bring their own.
add_library(vclcheck_older_glibc INTERFACE)
add_library(vclcheck_program INTERFACE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT VCLCHECK_SANITIZE)
  foreach(part large_blocks older_glibc)
    add_library(vclcheck_${part}_code OBJECT system/${part}.cpp)
    target_link_libraries(vclcheck_${part}_code PRIVATE vclcheck_options)
    set_target_properties(vclcheck_${part}_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endforeach()
  target_link_libraries(vclcheck_older_glibc INTERFACE $<TARGET_OBJECTS:vclcheck_older_glibc_code>)
  target_link_options(vclcheck_older_glibc INTERFACE LINKER:--wrap=arc4random,--wrap=_dl_find_object)
  target_link_libraries(vclcheck_program INTERFACE
    $<TARGET_OBJECTS:vclcheck_large_blocks_code> vclcheck_older_glibc Threads::Threads)
endif()
