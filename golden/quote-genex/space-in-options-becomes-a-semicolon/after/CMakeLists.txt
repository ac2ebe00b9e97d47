cmake_minimum_required(VERSION 3.16)
project(demo C)

add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra>")
add_executable(tool main.c)
