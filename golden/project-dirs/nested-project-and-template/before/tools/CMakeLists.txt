project(kite_tools NONE)
add_test(NAME ${CMAKE_PROJECT_NAME}_package COMMAND pkg-config --validate ${CMAKE_BINARY_DIR}/kite.pc.out)
add_custom_target(tidy clang-tidy -p ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/kite.c)
