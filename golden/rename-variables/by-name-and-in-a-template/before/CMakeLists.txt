cmake_minimum_required(VERSION 3.16)
project(demo NONE)

function(add_to list item)
  set(${list} ${${list}} ${item} PARENT_SCOPE)
endfunction()

set(SOURCES   config.h.in)  # what the listing shows
set(HAVE_WIND TRUE)         # HAVE_WIND ends up in config.h
add_to(SOURCES CMakeLists.txt)

add_custom_target(listing SOURCES ${SOURCES})
configure_file(config.h.in config.h)
