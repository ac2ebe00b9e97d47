cmake_minimum_required(VERSION 3.5)
project(demo C)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
include(CheckSymbolExists)
check_symbol_exists(strdup string.h HAVE_STRDUP_C${CMAKE_C_STANDARD})
message(STATUS "seen ${HAVE_STRDUP_C99}")
