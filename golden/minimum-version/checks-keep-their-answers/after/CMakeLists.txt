cmake_minimum_required(VERSION 3.10)
project(demo C)

include(CheckSymbolExists)
check_symbol_exists(strdup string.h HAVE_STRDUP)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
message(STATUS "seen ${HAVE_STRDUP}")
