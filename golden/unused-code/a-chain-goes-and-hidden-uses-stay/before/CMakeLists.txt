cmake_minimum_required(VERSION 3.16)
project(demo NONE)

set(BASE_WARNINGS -Wall)
set(DEMO_WARNINGS ${BASE_WARNINGS})
if(NOT WIN32)
  list(APPEND DEMO_WARNINGS -Wextra)
endif()

# For the demos, which nobody builds.
function(add_demo name)
  add_executable(${name} ${name}.c)
  target_compile_options(${name} PRIVATE ${DEMO_WARNINGS})
endfunction()

set(DEMO_DATA_DIR "" CACHE PATH "Where the demos find their data")

# Only the template, and a computed name, read these.
set(CODENAME gale)
set(sail_COLOUR red)
configure_file(about.in about.out)
foreach(part sail)
  message(STATUS "seen ${${part}_COLOUR}")
endforeach()
