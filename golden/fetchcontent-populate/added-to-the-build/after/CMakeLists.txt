cmake_minimum_required(VERSION 3.14)
project(demo NONE)

include(FetchContent)
FetchContent_Declare(Dep SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/dep)
FetchContent_MakeAvailable(Dep)
