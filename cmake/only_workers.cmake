# The workers need only headers of other projects. A cross compiler must not see the rest of this
# machine's, so it gets a folder with links to just those.
set(headers "${PROJECT_BINARY_DIR}/headers")
file(MAKE_DIRECTORY "${headers}")
foreach(header boost/version.hpp fmt/format.h viennacl/forwards.h CL/cl.h clblast_c.h)
  unset(folder)
  find_path(folder ${header} HINTS ${ViennaCL_ROOT} PATHS /usr/include /usr/local/include
    PATH_SUFFIXES include NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  string(REGEX MATCH "^[^/]+" name ${header})
  if(folder)
    file(CREATE_LINK "${folder}/${name}" "${headers}/${name}" SYMBOLIC)
  elseif(name MATCHES "^(boost|fmt|viennacl)$")
    message(FATAL_ERROR "${header} was not found. scripts/packages.sh lists the packages.")
  endif()
endforeach()

foreach(target Boost::headers fmt::fmt-header-only)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${headers}")
endforeach()
target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)
set(ViennaCL_INCLUDE_DIR "${headers}")
if(EXISTS "${headers}/CL")
  set(OpenCL_INCLUDE_DIR "${headers}")
endif()
if(EXISTS "${headers}/clblast_c.h")
  set(CLBlast_INCLUDE_DIR "${headers}")
endif()

# They are copied over a link.
target_link_options(vclcheck_options INTERFACE $<$<CONFIG:Release>:-s>)
if(MINGW)
  target_compile_options(vclcheck_options INTERFACE -Wa,-mbig-obj)
  target_compile_definitions(vclcheck_options INTERFACE _USE_MATH_DEFINES)
  # They need no library that Windows lacks, and get the stack that they have on Linux.
  target_link_options(vclcheck_options INTERFACE -static LINKER:--stack,8388608)
endif()
