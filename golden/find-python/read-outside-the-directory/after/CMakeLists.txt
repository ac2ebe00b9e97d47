cmake_minimum_required(VERSION 3.16)
project(demo NONE)

add_subdirectory(tools)
execute_process(COMMAND ${PYTHON_EXECUTABLE} -c "print(6 * 7)" OUTPUT_VARIABLE answer)
message(STATUS "seen ${answer}")
