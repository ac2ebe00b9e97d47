cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)
target_compile_options(tool PRIVATE $<$<COMPILE_LANGUAGE:C>:
  -Wall
  -Werror
>)
if(NOT DEMO_STRICT)
  get_target_property(options tool COMPILE_OPTIONS)
  list(REMOVE_ITEM options -Werror)
  set_property(TARGET tool PROPERTY COMPILE_OPTIONS ${options})
endif()
