cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(BUILD_SHARED_LIBS "Build shared libraries" OFF)
option(DEMO_WITH_ZSTD "Use zstd" ON)

if(DEMO_WITH_ZSTD)
  add_compile_definitions(WITH_ZSTD)
endif()

# config.h.in reads options by their old names.
set(WITH_ZSTD "${DEMO_WITH_ZSTD}")
configure_file(config.h.in config.h)
unset(WITH_ZSTD)
