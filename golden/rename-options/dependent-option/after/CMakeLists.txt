cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include(CMakeDependentOption)
include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(DEMO_BUILD_DOCS "Build the manual" ON)
cmake_dependent_option(DEMO_BUILD_PDF "Also as a PDF" ON "DEMO_BUILD_DOCS;NOT MINIMAL" OFF)

if(DEMO_BUILD_PDF)
  add_custom_target(pdf COMMAND latexmk manual.tex)
endif()
