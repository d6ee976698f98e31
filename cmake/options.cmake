# Compiler and linker settings that all targets share.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(vclcheck_options INTERFACE)
# An unoptimised reference is too slow to use, also inside a project that sets no build type.
target_compile_options(vclcheck_options INTERFACE
  "$<$<CONFIG:>:-O2;-DNDEBUG>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>")
if(VCLCHECK_WARNINGS_AS_ERRORS)
  target_compile_options(vclcheck_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror>")
endif()

if(VCLCHECK_SANITIZE)
  target_compile_options(vclcheck_options INTERFACE
    -fsanitize=${VCLCHECK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(vclcheck_options INTERFACE -fsanitize=${VCLCHECK_SANITIZE})
elseif(NOT APPLE)
  # The programs run on nodes with an older C++ runtime, and beside drivers that bring their own.
  # A library that users link shares their runtime, so that its exceptions reach them.
  target_link_options(vclcheck_options INTERFACE
    "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:VCLCHECK_SHARES_RUNTIME>>>:-static-libstdc++;-static-libgcc>")
endif()

# All code has the build type's level of optimisation, except that a run spends little of its time in
# the harness, which is slow to optimise.
set(VCLCHECK_HARNESS_OPTIMISATION -O1 CACHE STRING "In a release build; -O0 compiles fastest")
function(vclcheck_optimise_lightly target)
  if(NOT VCLCHECK_SANITIZE)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${VCLCHECK_HARNESS_OPTIMISATION}>")
  endif()
endfunction()

# Enforces the include rules: the source tree is on no include path. A target sees the folders that
# it offers itself, and those of the targets that it links.
function(vclcheck_offer_headers target scope)
  foreach(folder IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${folder}" name)
    set(root "${PROJECT_BINARY_DIR}/include/${name}")
    get_filename_component(parent "${root}/${folder}" DIRECTORY)
    file(MAKE_DIRECTORY "${parent}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${folder}" SYMBOLIC)
    target_include_directories(${target} ${scope} "${root}")
  endforeach()
endfunction()

# Compiles each folder of a target as one unit, so that its heavy headers are parsed once. Each
# further argument, such as run+results, joins folders that instantiate much the same templates.
function(vclcheck_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    foreach(joined IN LISTS ARGN)
      if("+${joined}+" MATCHES "\\+${group}\\+")
        string(REGEX MATCH "^[^+]+" group "${joined}")
      endif()
    endforeach()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Likewise, but in units of about `bytes` of source, so that an edit stays cheap.
function(vclcheck_group_by_size target bytes)
  vclcheck_group_by_folder(${target})
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_source_file_property(folder "${source}" UNITY_GROUP)
    file(SIZE "${source}" size)
    math(EXPR part "(0${bytes_in_${folder}} + ${size} / 2) / ${bytes}")
    math(EXPR bytes_in_${folder} "0${bytes_in_${folder}} + ${size}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder}${part})
  endforeach()
endfunction()
