cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
set_source_files_properties(main.c PROPERTIES COMPILE_FLAGS "-O0 -g3")
