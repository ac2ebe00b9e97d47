project(kite_tools NONE)
add_test(NAME kite_package COMMAND pkg-config --validate ${kite_BINARY_DIR}/kite.pc.out)
add_custom_target(tidy clang-tidy -p ${CMAKE_BINARY_DIR} ${kite_SOURCE_DIR}/kite.c)
