cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(BUILD_TESTING "Build the tests" ON)

if(BUILD_TESTING)
  add_custom_target(check)
endif()
