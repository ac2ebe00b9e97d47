cmake_minimum_required(VERSION 3.5)
cmake_policy(SET CMP0026 OLD)
cmake_policy(SET CMP0043 OLD)
project(demo C)

add_executable(tool main.c)
set_property(TARGET tool APPEND PROPERTY COMPILE_DEFINITIONS_DEBUG CHECKED TRACE=2)

get_target_property(tool_path tool LOCATION)
add_custom_command(TARGET tool POST_BUILD COMMAND ${tool_path} --self-test)
