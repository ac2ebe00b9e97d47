cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(WITH_POLLY "Build with Polly" ON)

if(WITH_POLLY AND NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tools/polly)
  add_custom_target(fetch-polly COMMAND git submodule update --init tools/polly)
  set(WITH_POLLY OFF)
endif()
message(STATUS "seen Polly: ${WITH_POLLY}")
