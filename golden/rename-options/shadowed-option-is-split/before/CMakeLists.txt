cmake_minimum_required(VERSION 3.16)
project(demo C)

option(WITH_POLLY "Build with Polly" ON)

if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tools/polly)
  set(WITH_POLLY OFF)
endif()
message(STATUS "Polly: ${WITH_POLLY}")
