cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include(ExternalProject)
ExternalProject_Add(squeeze
  SOURCE_DIR ${CMAKE_BINARY_DIR}/squeeze
  DOWNLOAD_COMMAND ${CMAKE_COMMAND} -E make_directory <SOURCE_DIR>
  CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=<INSTALL_DIR> -DWITH_ZSTD=OFF)
