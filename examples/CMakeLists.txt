# A project whose ctest checks its own kernels with an installed vclcheck.
cmake_minimum_required(VERSION 3.20)
project(my_kernels LANGUAGES NONE)

enable_testing()
find_package(vclcheck REQUIRED)
vclcheck_add_cases(LIBRARY gemm/tiled.library.toml covariance/covariance.library.toml)
