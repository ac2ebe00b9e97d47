cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include(cmake/Parts.cmake)
COUNT_PARTS("sail;tail"
            parts)
message(STATUS "seen ${parts}")
install(FILES cmake/Parts.cmake DESTINATION share/demo)
