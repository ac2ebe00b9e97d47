cmake_minimum_required(VERSION 3.16)
project(demo C)

function(add_tool name flags)
  add_executable(${name} main.c)
  target_compile_options(${name} PRIVATE "${flags}")
endfunction()

set(debug_flags -O0 -g3)
add_tool(tool $<$<CONFIG:Debug>:${debug_flags}>)
