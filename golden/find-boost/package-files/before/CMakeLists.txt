cmake_minimum_required(VERSION 3.10)
project(demo NONE)

set(Boost_DIR ${PROJECT_SOURCE_DIR}/boost)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
message(STATUS "seen ${Boost_VERSION} ${Boost_LIBRARIES}")
