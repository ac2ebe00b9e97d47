cmake_minimum_required(VERSION 3.10)
project(demo NONE)

exec_program(${CMAKE_COMMAND} ${CMAKE_BINARY_DIR}/work
             ARGS "-E echo \"  two words \"" # as the shell splits them
             OUTPUT_VARIABLE text
             RETURN_VALUE status)
message(STATUS "seen [${text}] ${status}")

configure_file(uninstall.cmake.in uninstall.cmake @ONLY)
