cmake_minimum_required(VERSION 3.16)
project(demo NONE)

macro(expert_option name help default)
  option(${name} "${help}" ${default})
  mark_as_advanced(${name})
endmacro()

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
expert_option(DEMO_BUILD_FUZZERS "Build the fuzzers" ON)
if(DEMO_BUILD_FUZZERS)
  add_custom_target(fuzz COMMAND ./fuzz.sh)
endif()
