cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(BUILD_EXAMPLES "Build the examples" ON)
if(BUILD_EXAMPLES)
  add_custom_target(examples)
endif()

add_subdirectory(third_party/tinylog)
