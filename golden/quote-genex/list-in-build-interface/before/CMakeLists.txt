cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_INCLUDE_DIRS /opt/llvm/include /opt/llvm/build/include)
add_library(llvm INTERFACE)
target_include_directories(llvm INTERFACE $<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>)

add_executable(tool main.c)
target_link_libraries(tool PRIVATE llvm)
