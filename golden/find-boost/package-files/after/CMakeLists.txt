cmake_minimum_required(VERSION 3.10)
project(demo NONE)

set(Boost_DIR ${PROJECT_SOURCE_DIR}/boost)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem HINTS ${BOOST_ROOT} $ENV{BOOST_ROOT})
message(STATUS "seen ${Boost_VERSION} ${Boost_LIBRARIES}")
