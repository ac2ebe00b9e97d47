cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include(CMakeDependentOption)
option(BUILD_DOCS "Build the manual" ON)
cmake_dependent_option(BUILD_PDF "Also as a PDF" ON "BUILD_DOCS;NOT MINIMAL" OFF)

if(BUILD_PDF)
  add_custom_target(pdf COMMAND latexmk manual.tex)
endif()
