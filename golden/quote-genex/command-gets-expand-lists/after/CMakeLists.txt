cmake_minimum_required(VERSION 3.16)
project(demo NONE)

add_custom_target(docs
  COMMAND sphinx-build "$<$<CONFIG:Debug>:-W;--keep-going>" docs html
  VERBATIM
  COMMAND_EXPAND_LISTS)
