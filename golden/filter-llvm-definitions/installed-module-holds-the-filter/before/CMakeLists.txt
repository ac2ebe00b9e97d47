cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS "-D_GNU_SOURCE -D__STDC_LIMIT_MACROS")
include(cmake/UseLLVM.cmake)
install(FILES cmake/UseLLVM.cmake DESTINATION lib/cmake/demo)
add_executable(tool main.c)
