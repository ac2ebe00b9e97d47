cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(DEMO_BUILD_EXAMPLES "Build the examples" ON)
if(DEMO_BUILD_EXAMPLES)
  add_custom_target(examples)
endif()

# tinylog reads options by their old names.
set(BUILD_EXAMPLES "${DEMO_BUILD_EXAMPLES}")
add_subdirectory(third_party/tinylog)
unset(BUILD_EXAMPLES)
