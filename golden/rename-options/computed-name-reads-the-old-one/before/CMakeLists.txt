cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(WITH_PNG "Read PNG" ON)
option(WITH_TIFF "Read TIFF" OFF)

foreach(format PNG TIFF)
  if(WITH_${format})
    add_custom_target(samples-${format})
  endif()
endforeach()
