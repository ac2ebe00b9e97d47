cmake_minimum_required(VERSION 3.16)
include(${CMAKE_SOURCE_DIR}/cmake/Release.cmake)
project(kite VERSION ${KITE_RELEASE} LANGUAGES NONE)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "Do not build in ${CMAKE_SOURCE_DIR}")
endif()
if(CMAKE_PROJECT_NAME STREQUAL PROJECT_NAME)
  enable_testing()
endif()

configure_file(kite.pc.in ${CMAKE_BINARY_DIR}/kite.pc.out @ONLY)
add_subdirectory(tools)
