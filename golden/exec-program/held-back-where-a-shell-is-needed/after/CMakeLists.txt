cmake_minimum_required(VERSION 3.10)
project(demo NONE)

exec_program(echo ARGS "a b | wc -w" OUTPUT_VARIABLE count)
set(flags "-E echo")
exec_program(${CMAKE_COMMAND} ARGS ${flags} hello OUTPUT_VARIABLE text)
message(STATUS "seen ${count} ${text}")
