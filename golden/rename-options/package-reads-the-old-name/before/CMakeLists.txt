cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(USE_STATIC_OTTER "Link Otter statically" ON)
option(WITH_OTTER "Use Otter" ON)

if(WITH_OTTER)
  find_package(Otter QUIET)
endif()
message(STATUS "seen static Otter: ${USE_STATIC_OTTER}")
