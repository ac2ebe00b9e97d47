cmake_minimum_required(VERSION 3.16)
project(demo C)

find_package(LLVM CONFIG QUIET)
separate_arguments(LLVM_DEFINITIONS_LIST NATIVE_COMMAND "${LLVM_DEFINITIONS}")
add_definitions(${LLVM_DEFINITIONS_LIST})

add_executable(tool main.c)
