cmake_minimum_required(VERSION 3.16)
if(POLICY CMP0063)
  cmake_policy(SET CMP0063 NEW)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
endif()
project(demo C)

option(WITH_WARNINGS "Turn more warnings on" OFF)
add_library(core STATIC core.c)

# Older versions of CMake lack C_STANDARD.
if(CMAKE_VERSION VERSION_LESS 3.1)
  target_compile_options(core PRIVATE -std=gnu99)
else()
  set_property(TARGET core PROPERTY C_STANDARD 99)
endif()

if(WITH_WARNINGS AND NOT CMAKE_VERSION VERSION_LESS 3.3)
  target_compile_options(core PRIVATE "$<$<COMPILE_LANGUAGE:C>:-Wall>")
endif()

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)
  set_property(TARGET core PROPERTY COMPILE_WARNING_AS_ERROR ON)
endif()
