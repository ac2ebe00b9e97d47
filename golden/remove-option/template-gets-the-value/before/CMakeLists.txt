cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(DEMO_ZIP "Read zip files" ON)
if(DEMO_ZIP)
  message(STATUS "seen zip")
endif()
configure_file(config.h.in config.h)
