cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
target_include_directories(tool PRIVATE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/inc>")
