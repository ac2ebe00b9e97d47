cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS "-D_FILE_OFFSET_BITS=64 -D_GNU_SOURCE -D__STDC_LIMIT_MACROS")
include("${CMAKE_CURRENT_LIST_DIR}/cmake/LLVMDefinitions.cmake")
demo_llvm_definitions(add_definitions "${LLVM_DEFINITIONS}")
add_executable(tool main.c)
