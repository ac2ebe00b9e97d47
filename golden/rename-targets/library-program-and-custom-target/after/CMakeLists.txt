cmake_minimum_required(VERSION 3.16)
project(demo C)

add_library(demo_core SHARED ${PROJECT_NAME}.c)
set_target_properties(demo_core PROPERTIES
  OUTPUT_NAME demo
  EXPORT_NAME demo
  DEFINE_SYMBOL demo_EXPORTS)
add_library(demo ALIAS demo_core)
install(TARGETS demo_core EXPORT demo DESTINATION lib/${PROJECT_NAME})
install(EXPORT demo DESTINATION lib/cmake)

add_executable(demo_gen gen.c)
set_target_properties(demo_gen PROPERTIES OUTPUT_NAME gen)
add_executable(gen ALIAS demo_gen)
target_link_libraries(demo_gen PRIVATE demo_core)

# Run `make demo_docs` to write the docs.
add_custom_target(demo_docs COMMAND demo_gen docs)
