cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)

# `include` is made absolute only while it is an argument of its own.
target_include_directories(tool PRIVATE $<$<CONFIG:Debug>:/opt/debug include /opt/trace>)
