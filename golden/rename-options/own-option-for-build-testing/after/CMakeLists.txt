cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(BUILD_TESTING "Build the tests" ON)
# DEMO_BUILD_TESTS follows BUILD_TESTING until it is set itself.
get_property(_origin CACHE DEMO_BUILD_TESTS PROPERTY HELPSTRING)
if(NOT DEFINED DEMO_BUILD_TESTS OR (NOT _origin MATCHES "^$|command line"
    AND DEMO_BUILD_TESTS STREQUAL _DEMO_BUILD_TESTS_DEFAULT))
  set(DEMO_BUILD_TESTS "${BUILD_TESTING}" CACHE BOOL "" FORCE)
  set(_DEMO_BUILD_TESTS_DEFAULT "${DEMO_BUILD_TESTS}" CACHE INTERNAL "")
else()
  set(BUILD_TESTING "${DEMO_BUILD_TESTS}")
  unset(_DEMO_BUILD_TESTS_DEFAULT CACHE)
endif()
option(DEMO_BUILD_TESTS "Build the tests" "${BUILD_TESTING}")

if(DEMO_BUILD_TESTS)
  add_custom_target(check)
endif()
