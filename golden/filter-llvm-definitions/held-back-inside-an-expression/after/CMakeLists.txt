cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS -D_GNU_SOURCE -D__STDC_LIMIT_MACROS)
add_executable(tool main.c)
target_compile_options(tool PRIVATE "$<$<COMPILE_LANGUAGE:C>:${LLVM_DEFINITIONS}>")
