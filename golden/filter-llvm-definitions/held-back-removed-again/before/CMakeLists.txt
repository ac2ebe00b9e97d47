cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS -D_GNU_SOURCE -D_DEBUG)
add_definitions(${LLVM_DEFINITIONS})
add_subdirectory(jit)
remove_definitions(${LLVM_DEFINITIONS})
add_executable(tool main.c)
