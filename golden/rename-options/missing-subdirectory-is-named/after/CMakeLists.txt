cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(DEMO_BUILD_TESTS "Build the tests" ON)
if(DEMO_BUILD_TESTS)
  add_custom_target(check COMMAND ctest)
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/extras/CMakeLists.txt)
  demo_set_old_names()
  add_subdirectory(extras)
  demo_unset_old_names()
endif()
