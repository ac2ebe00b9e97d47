cmake_minimum_required(VERSION 3.16)
project(Zip C)
include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(ZIP_WITH_ZSTD "Use zstd" ON)
option(WITH_LZ4 "Use lz4" ON)
message(STATUS "seen ${ZIP_WITH_ZSTD} ${WITH_LZ4}")

add_compile_definitions(A)
set(LLVM_DEFINITIONS "-DA -DB=1")

# LLVM_DEFINITIONS is one string, and can repeat macros that are already
# defined, such as a parent project's. Make a list of the new ones.
get_directory_property(known_defs COMPILE_DEFINITIONS)
# Remove exact repeats before splitting, as their values may hold spaces.
string(REPLACE ";" " " llvm_defs " ${LLVM_DEFINITIONS} ")
foreach(_def IN LISTS known_defs known_defs) # twice, for adjacent repeats
  string(REGEX REPLACE "=1$" "" _def "${_def}") # -DX means -DX=1
  string(REPLACE " -D${_def} " " " llvm_defs "${llvm_defs}")
  string(REPLACE " -D${_def}=1 " " " llvm_defs "${llvm_defs}")
endforeach()
# Split the rest into a list.
string(STRIP "${llvm_defs}" llvm_defs)
string(REGEX REPLACE " +-" ";-" llvm_defs "${llvm_defs}")
# A macro that already has another value keeps it.
foreach(_def IN LISTS llvm_defs)
  string(REGEX REPLACE "^-D|=.*|[^A-Za-z0-9_]" "" _macro "${_def}")
  if(_def MATCHES "^-D" AND ";${known_defs};" MATCHES ";${_macro}[=;]")
    message(WARNING "Ignoring LLVM's ${_def}: the macro has another value.")
    list(REMOVE_ITEM llvm_defs "${_def}")
  endif()
endforeach()
add_definitions(${llvm_defs})
add_executable(tool m.c)
