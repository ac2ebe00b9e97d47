cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
target_compile_options(tool PRIVATE
  $<$<C_COMPILER_ID:GNU,Clang>:
    -Wall -Wextra
    -Wshadow  # catches copied loops
    $<$<CONFIG:Debug>:
      -Werror  # not for packagers
    >
  >
)
