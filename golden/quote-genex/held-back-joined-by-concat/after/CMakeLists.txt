cmake_minimum_required(VERSION 3.16)
project(demo C)

string(CONCAT is_checked $<OR:
  $<CONFIG:Debug>,
  $<CONFIG:Checked>
>)
add_executable(tool main.c)
target_compile_definitions(tool PRIVATE "CHECKED=${is_checked}")
