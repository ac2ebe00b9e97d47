cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS "-D_GNU_SOURCE -D__STDC_LIMIT_MACROS")

add_library(jit main.c)

# LLVM_DEFINITIONS is one string. Make a list of it, and keep any quotes.
string(REGEX REPLACE " +-D" ";-D" llvm_defs "${LLVM_DEFINITIONS}")
target_compile_definitions(jit PUBLIC ${llvm_defs})

add_executable(tool main.c)
target_link_libraries(tool PRIVATE jit)
