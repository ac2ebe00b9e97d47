cmake_minimum_required(VERSION 3.16)
project(demo C)

add_compile_definitions(VERSION="1.2" _GNU_SOURCE __STDC_LIMIT_MACROS)
add_executable(tool main.c)
