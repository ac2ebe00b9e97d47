cmake_minimum_required(VERSION 3.16)
project(tool NONE)
include(../cmake/RenamedOptions.cmake OPTIONAL)
option(KITE_TAIL "Add a tail" ON)
