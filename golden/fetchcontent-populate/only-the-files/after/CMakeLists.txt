cmake_minimum_required(VERSION 3.18)
project(demo NONE)

include(FetchContent)
FetchContent_Declare(dep
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/dep # a local copy
  SOURCE_SUBDIR do-not-add
)
FetchContent_MakeAvailable(dep)
install(FILES ${dep_SOURCE_DIR}/CMakeLists.txt DESTINATION share)
