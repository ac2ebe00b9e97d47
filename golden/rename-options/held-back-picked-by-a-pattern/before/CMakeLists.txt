cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(PLUGIN_CSV "Build the CSV plugin" ON)
option(PLUGIN_XML "Build the XML plugin" OFF)

get_cmake_property(names VARIABLES)
foreach(name ${names})
  if(name MATCHES "^PLUGIN_")
    message(STATUS "seen ${name}: ${${name}}")
  endif()
endforeach()
