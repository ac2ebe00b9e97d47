cmake_minimum_required(VERSION 3.10)
project(demo NONE)

add_custom_target(notes)
add_custom_target(docs ALL DEPENDS index.html)
add_custom_command(TARGET docs
                   COMMAND ${CMAKE_COMMAND} -E touch stamp
                   DEPENDS notes
                   COMMENT "Stamping")
add_custom_command(OUTPUT index.html PRE_BUILD
                   COMMAND ${CMAKE_COMMAND} -E touch index.html)
