cmake_minimum_required(VERSION 3.16)
project(demo C)

add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wall -Wextra>)
add_executable(tool main.c)
set_source_files_properties(main.c PROPERTIES COMPILE_FLAGS $<$<CONFIG:Debug>:-O0 -g3>)
target_compile_definitions(tool PRIVATE $<$<CONFIG:Debug>:MODE="debug build">)
add_custom_target(run
  COMMAND $<TARGET_FILE:tool> $<$<CONFIG:Debug>:--verbose --check>
  VERBATIM)
