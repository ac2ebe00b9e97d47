cmake_minimum_required(VERSION 3.10)
project(demo NONE)

macro(first_match out pattern text)
  string(REGEX MATCH "${pattern}" ${out} "${text}")
endmacro()
first_match(release "[0-9]+\\\\.[0-9]+" "kit 12.4 final")
string(REGEX REPLACE "^0" "" build 0007)
message(STATUS "seen ${release} ${build}")
