cmake_minimum_required(VERSION 3.16)
project(demo C)

find_package(Otter CONFIG QUIET)

add_executable(tool main.c)
target_compile_definitions(tool PRIVATE $<$<BOOL:${Otter_FOUND}>:HAVE_OTTER ${Otter_DEFINITIONS}>)
