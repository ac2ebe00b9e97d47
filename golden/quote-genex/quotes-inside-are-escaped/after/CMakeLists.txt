cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
target_compile_definitions(tool PRIVATE "$<$<CONFIG:Debug>:MODE=\"debug build\">")
