cmake_minimum_required(VERSION 3.16)
project(demo C)

set(LLVM_DEFINITIONS -D_GNU_SOURCE -D__STDC_LIMIT_MACROS)

add_executable(tool main.c)

# LLVM_DEFINITIONS is one string, and can repeat macros that are already
# defined, such as a parent project's. Make a list of the new ones.
#   demo_filter_llvm_defs(<out> "<definitions>" [<target>])
function(demo_filter_llvm_defs out text)
  get_directory_property(defined COMPILE_DEFINITIONS)
  foreach(target ${ARGN})
    get_target_property(own ${target} COMPILE_DEFINITIONS)
    list(APPEND defined ${own})
  endforeach()
  # Remove exact repeats before splitting, as their values may hold spaces.
  string(REPLACE ";" " " text " ${text} ")
  foreach(def IN LISTS defined defined) # twice, for adjacent repeats
    string(REGEX REPLACE "=1$" "" def "${def}") # -DX means -DX=1
    string(REPLACE " -D${def} " " " text "${text}")
    string(REPLACE " -D${def}=1 " " " text "${text}")
  endforeach()
  # Split the rest into a list.
  string(STRIP "${text}" text)
  string(REGEX REPLACE " +-" ";-" text "${text}")
  # A macro that already has another value keeps it.
  foreach(def IN LISTS text)
    string(REGEX REPLACE "^-D|=.*|[^A-Za-z0-9_]" "" name "${def}")
    if(def MATCHES "^-D" AND ";${defined};" MATCHES ";${name}[=;]")
      message(WARNING "Ignoring LLVM's ${def}: the macro has another value.")
      list(REMOVE_ITEM text "${def}")
    endif()
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

demo_filter_llvm_defs(llvm_defs "${LLVM_DEFINITIONS}" tool)
target_compile_definitions(tool PRIVATE ${llvm_defs})
add_subdirectory(jit)
