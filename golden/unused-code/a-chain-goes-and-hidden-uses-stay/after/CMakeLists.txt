cmake_minimum_required(VERSION 3.16)
project(demo NONE)

set(DEMO_DATA_DIR "" CACHE PATH "Where the demos find their data")

# Only the template, and a computed name, read these.
set(CODENAME gale)
set(sail_COLOUR red)
configure_file(about.in about.out)
foreach(part sail)
  message(STATUS "seen ${${part}_COLOUR}")
endforeach()
