cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(DEMO_TAIL "Add a tail" ON)
mark_as_advanced(DEMO_TAIL)

# A plain line needs no helper.
message(STATUS "seen line")

if(DEMO_TAIL)
  message(STATUS "seen tail")
endif()
