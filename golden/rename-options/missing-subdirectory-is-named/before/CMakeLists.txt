cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(BUILD_TESTS "Build the tests" ON)
if(BUILD_TESTS)
  add_custom_target(check COMMAND ctest)
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/extras/CMakeLists.txt)
  add_subdirectory(extras)
endif()
