cmake_minimum_required(VERSION 3.10)
project(demo C)

set(CMAKE_C_VISIBILITY_PRESET hidden)
add_library(core core.c)
# Only shared libraries hide their symbols.
if(NOT BUILD_SHARED_LIBS)
  set_property(TARGET core PROPERTY C_VISIBILITY_PRESET)
endif()
