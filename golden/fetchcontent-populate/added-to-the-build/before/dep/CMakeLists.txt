message(STATUS "seen dep was added")
add_custom_target(dep ALL)
