cmake_minimum_required(VERSION 3.10)
project(demo NONE)

file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/work)
execute_process(COMMAND ${CMAKE_COMMAND}
                -E echo "  two words " # as the shell splits them
                OUTPUT_VARIABLE text ERROR_VARIABLE text
                RESULT_VARIABLE status
                WORKING_DIRECTORY ${CMAKE_BINARY_DIR}/work)
string(STRIP "${text}" text)
message(STATUS "seen [${text}] ${status}")

configure_file(uninstall.cmake.in uninstall.cmake @ONLY)
