cmake_minimum_required(VERSION 3.16)
project(demo C)

add_library(${PROJECT_NAME} SHARED ${PROJECT_NAME}.c)
install(TARGETS ${PROJECT_NAME} EXPORT demo DESTINATION lib/${PROJECT_NAME})
install(EXPORT demo DESTINATION lib/cmake)

add_executable(gen gen.c)
target_link_libraries(gen PRIVATE demo)

# Run `make docs` to write the docs.
add_custom_target(docs COMMAND gen docs)
