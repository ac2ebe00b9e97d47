cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS -D_GNU_SOURCE -D__STDC_LIMIT_MACROS)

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
list(APPEND COMMON_DEFINES ${llvm_defs})

add_executable(tool main.c)
target_compile_definitions(tool PRIVATE ${COMMON_DEFINES})
add_subdirectory(jit)
