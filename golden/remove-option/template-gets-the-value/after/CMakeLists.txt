cmake_minimum_required(VERSION 3.16)
project(demo NONE)

set(DEMO_ZIP ON)
message(STATUS "seen zip")
configure_file(config.h.in config.h)
