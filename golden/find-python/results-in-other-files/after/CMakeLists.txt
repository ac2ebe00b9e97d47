cmake_minimum_required(VERSION 3.16)
project(demo NONE)

# Keep -DPYTHON_EXECUTABLE working.
if(PYTHON_EXECUTABLE AND NOT Python3_EXECUTABLE)
  set(Python3_EXECUTABLE "${PYTHON_EXECUTABLE}")
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
configure_file(python.h.in python.h)
add_subdirectory(gen)
