cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
target_compile_options(tool PRIVATE -Wall -Wextra -include stdio.h)
