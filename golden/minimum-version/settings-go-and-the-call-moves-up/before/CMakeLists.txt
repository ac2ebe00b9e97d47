# The demo's release.
set(demo_VERSION 2.7-beta)

project(demo NONE)
cmake_minimum_required(VERSION 2.8.12)

# Quoted words are text.
if(POLICY CMP0054)
  cmake_policy(SET CMP0054 NEW)
endif()
if(POLICY CMP0037)
  cmake_policy(SET CMP0037 OLD)
endif()
if(POLICY CMP0077)
  cmake_policy(SET CMP0077 NEW)
endif()

message(STATUS "seen ${demo_VERSION}")
