cmake_minimum_required(VERSION 3.16)
project(demo C)

add_executable(tool main.c)

# Joined with nothing, on purpose.
string(CONCAT is_checked $<OR:
  $<CONFIG:Debug>,
  $<CONFIG:Checked>
>)

# `include` is made absolute only while it is an argument of its own.
target_include_directories(tool PRIVATE $<$<CONFIG:Debug>:/opt/debug include>)
