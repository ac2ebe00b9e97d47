cmake_minimum_required(VERSION 3.16)
project(demo NONE)

set(CPU arm CACHE STRING "The processor")
set(FLAGS_arm -mfpu=neon)
message(STATUS "seen ${FLAGS_${CPU}}")
