cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(LLVM_POLLY_BUILD "Build with Polly" ON)
# The code below changes options under their old names.
set(WITH_POLLY "${LLVM_POLLY_BUILD}")

if(WITH_POLLY AND NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tools/polly)
  add_custom_target(fetch-polly COMMAND git submodule update --init tools/polly)
  set(WITH_POLLY OFF)
endif()
message(STATUS "seen Polly: ${WITH_POLLY}")
