# The install tree and its packages. The folders are fixed, as the program finds its parts by them.
install(TARGETS vclcheck EXPORT vclcheck-targets DESTINATION bin)
install(DIRECTORY cases ctest_scripts examples DESTINATION share/vclcheck USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION share/doc/vclcheck)
install(FILES README.md CHANGELOG.md NOTICES.md DESTINATION share/doc/vclcheck)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(vclcheck-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT vclcheck-targets NAMESPACE vclcheck:: DESTINATION share/cmake/vclcheck)
install(FILES cmake/vclcheck-config.cmake cmake/vclcheck_add_cases.cmake
  "${PROJECT_BINARY_DIR}/vclcheck-config-version.cmake" DESTINATION share/cmake/vclcheck)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The vclcheck maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  # A node needs neither CUDA nor OpenCL, so only the C library of the build is required.
  execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc)
  string(REGEX MATCH "[0-9.]+" libc "${libc}")
  # Up to 2.36, protocol/system/older_glibc.cpp stands in for what came after 2.34.
  if(libc VERSION_GREATER 2.34 AND libc VERSION_LESS_EQUAL 2.36)
    set(libc 2.34)
  endif()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${libc})")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pocl-opencl-icd")
  include(CPack)
endif()
