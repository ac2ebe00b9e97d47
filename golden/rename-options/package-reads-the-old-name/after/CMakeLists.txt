cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(DEMO_USE_STATIC_OTTER "Link Otter statically" ON)
option(DEMO_WITH_OTTER "Use Otter" ON)

if(DEMO_WITH_OTTER)
  # Otter reads options by their old names.
  set(USE_STATIC_OTTER "${DEMO_USE_STATIC_OTTER}")
  find_package(Otter QUIET)
  unset(USE_STATIC_OTTER)
endif()
message(STATUS "seen static Otter: ${DEMO_USE_STATIC_OTTER}")
