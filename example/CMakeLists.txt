cmake_minimum_required(VERSION 3.16)
project(demo C)

option(WITH_JIT "Build the JIT" ON)
configure_file(config.h.in config.h)

add_compile_options($<$<CONFIG:Debug>:-Wall -Wextra>)
add_executable(tool main.c)

if(WITH_JIT)
  find_package(LLVM CONFIG)
  add_definitions(${LLVM_DEFINITIONS})
  target_include_directories(tool PUBLIC $<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>)
endif()
