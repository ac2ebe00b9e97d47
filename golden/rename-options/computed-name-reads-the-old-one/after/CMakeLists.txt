cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(DEMO_WITH_PNG "Read PNG" ON)
option(DEMO_WITH_TIFF "Read TIFF" OFF)

# A computed name reads options by their old names.
set(WITH_PNG "${DEMO_WITH_PNG}")
set(WITH_TIFF "${DEMO_WITH_TIFF}")
foreach(format PNG TIFF)
  if(WITH_${format})
    add_custom_target(samples-${format})
  endif()
endforeach()
unset(WITH_PNG)
unset(WITH_TIFF)
