cmake_minimum_required(VERSION 3.10)
project(demo NONE)

include(CTest)
if(BUILD_TESTING)
  add_test(NAME trivial COMMAND ${CMAKE_COMMAND} -E echo fine)
endif()
