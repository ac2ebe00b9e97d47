cmake_minimum_required(VERSION 3.16)
project(demo NONE)

# The reel is an experiment.
option(DEMO_REEL "Build the reel" OFF)

option(DEMO_TAIL "Add a tail" ON)
mark_as_advanced(DEMO_REEL DEMO_TAIL)

set(REEL_TURNS 12)

if(DEMO_REEL)
  include(Reel.cmake)
  add_reel(${REEL_TURNS})
else()
  # A plain line needs no helper.
  message(STATUS "seen line")
endif()

if(DEMO_TAIL AND NOT DEMO_REEL)
  message(STATUS "seen tail")
endif()
