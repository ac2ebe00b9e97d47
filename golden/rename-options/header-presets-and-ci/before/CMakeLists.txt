cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(BUILD_SHARED_LIBS "Build shared libraries" OFF)
option(WITH_ZSTD "Use zstd" ON)

if(WITH_ZSTD)
  add_compile_definitions(WITH_ZSTD)
endif()

configure_file(config.h.in config.h)
