cmake_minimum_required(VERSION 3.16)
set(CMAKE_C_VISIBILITY_PRESET hidden)
project(demo C)

option(WITH_WARNINGS "Turn more warnings on" OFF)
add_library(core STATIC core.c)

set_property(TARGET core PROPERTY C_STANDARD 99)

if(WITH_WARNINGS)
  target_compile_options(core PRIVATE "$<$<COMPILE_LANGUAGE:C>:-Wall>")
endif()

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)
  set_property(TARGET core PROPERTY COMPILE_WARNING_AS_ERROR ON)
endif()
