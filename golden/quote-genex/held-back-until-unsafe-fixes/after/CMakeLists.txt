cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
add_custom_target(show COMMAND echo "$<$<CONFIG:Debug>:--verbose;--trace>" VERBATIM)
