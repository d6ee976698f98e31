# A project whose GoogleTest tests use the judge of an installed vclcheck.
cmake_minimum_required(VERSION 3.20)
project(my_tests LANGUAGES CXX)
enable_testing()

find_package(GTest REQUIRED)
find_package(vclcheck REQUIRED)
add_executable(products products.cpp)
target_link_libraries(products PRIVATE vclcheck::judge GTest::gmock_main)
add_test(NAME products COMMAND products)
