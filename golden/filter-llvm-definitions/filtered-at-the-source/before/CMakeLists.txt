cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS -D_GNU_SOURCE -D__STDC_LIMIT_MACROS)
list(APPEND COMMON_DEFINES ${LLVM_DEFINITIONS})

add_executable(tool main.c)
target_compile_definitions(tool PRIVATE ${COMMON_DEFINES})
add_subdirectory(jit)
