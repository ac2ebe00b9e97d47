cmake_minimum_required(VERSION 3.1)
project(demo C)

set(CMAKE_C_VISIBILITY_PRESET hidden)
add_library(core core.c)
