cmake_minimum_required(VERSION 3.16)
project(demo NONE)

find_package(PythonInterp 3 REQUIRED)
configure_file(python.h.in python.h)
add_subdirectory(gen)
