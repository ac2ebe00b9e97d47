cmake_minimum_required(VERSION 3.16)
project(demo NONE)

function(add_to list item)
  set(${list} ${${list}} ${item} PARENT_SCOPE)
endfunction()

set(DEMO_SOURCES   config.h.in)  # what the listing shows
set(DEMO_HAVE_WIND TRUE)         # DEMO_HAVE_WIND ends up in config.h
add_to(DEMO_SOURCES CMakeLists.txt)

add_custom_target(listing SOURCES ${DEMO_SOURCES})
# config.h.in reads variables by their old names.
set(HAVE_WIND "${DEMO_HAVE_WIND}")
configure_file(config.h.in config.h)
unset(HAVE_WIND)
