cmake_minimum_required(VERSION 3.16)
project(demo C)

include(cmake/RenamedOptions.cmake)
option(LLVM_POLLY_BUILD "Build with Polly" ON)
set(WITH_POLLY "${LLVM_POLLY_BUILD}")

if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tools/polly)
  set(WITH_POLLY OFF)
endif()
message(STATUS "Polly: ${WITH_POLLY}")
