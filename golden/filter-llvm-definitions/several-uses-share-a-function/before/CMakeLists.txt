cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS -D_GNU_SOURCE -D__STDC_LIMIT_MACROS)

add_executable(tool main.c)
target_compile_definitions(tool PRIVATE ${LLVM_DEFINITIONS})
add_subdirectory(jit)
