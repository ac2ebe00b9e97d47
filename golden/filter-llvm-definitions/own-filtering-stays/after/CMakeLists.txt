cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS "-D_GNU_SOURCE -D_DEBUG -D__STDC_LIMIT_MACROS")
add_subdirectory(lib)
