# The demo's release.

cmake_minimum_required(VERSION 3.10)
project(demo NONE)
set(demo_VERSION 2.7-beta)

if(POLICY CMP0077)
  cmake_policy(SET CMP0077 NEW)
endif()

message(STATUS "seen ${demo_VERSION}")
