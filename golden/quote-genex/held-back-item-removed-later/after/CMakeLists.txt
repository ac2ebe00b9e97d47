cmake_minimum_required(VERSION 3.16)
project(demo C)

set(warnings $<$<COMPILE_LANGUAGE:C>:
  -Wall
  -Werror  # not for packagers
  -Wshadow
>)
if(NOT DEMO_STRICT)
  list(REMOVE_ITEM warnings -Werror)
endif()

add_executable(tool main.c)
target_compile_options(tool PRIVATE ${warnings})
