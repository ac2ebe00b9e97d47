cmake_minimum_required(VERSION 3.16)
project(demo C)

add_compile_definitions(VERSION="1.2")

# As HandleLLVMOptions leaves it in an embedded build.
set(LLVM_DEFINITIONS "-D_GNU_SOURCE -DVERSION=\"1.2\" -D__STDC_LIMIT_MACROS")
include("${CMAKE_CURRENT_LIST_DIR}/cmake/LLVMDefinitions.cmake")
demo_llvm_definitions(add_definitions "${LLVM_DEFINITIONS}")
add_executable(tool main.c)
