cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS "-D_GNU_SOURCE -D__STDC_LIMIT_MACROS")

add_library(jit main.c)
include("${CMAKE_CURRENT_LIST_DIR}/cmake/LLVMDefinitions.cmake")
demo_llvm_definitions(target_compile_definitions jit PUBLIC "${LLVM_DEFINITIONS}")

add_executable(tool main.c)
target_link_libraries(tool PRIVATE jit)
