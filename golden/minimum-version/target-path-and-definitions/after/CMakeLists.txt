cmake_minimum_required(VERSION 3.10)
project(demo C)

add_executable(tool main.c)
set_property(TARGET tool APPEND PROPERTY COMPILE_DEFINITIONS "$<$<CONFIG:Debug>:CHECKED;TRACE=2>")

set(tool_path "$<TARGET_FILE:tool>")
add_custom_command(TARGET tool POST_BUILD COMMAND ${tool_path} --self-test)
