cmake_minimum_required(VERSION 3.16)
project(kite NONE)
enable_testing()

function(old_check name)
  add_test(NAME ${name} COMMAND ${ARGN})
endfunction()
function(new_check)
  cmake_parse_arguments(ARG "" NAME COMMAND ${ARGN})
  old_check(${ARG_NAME} ${ARG_COMMAND})
endfunction()

set(FLAGS -x)
if(NOT WIN32)
  list(APPEND FLAGS
    -e  # stop at the first error
    # Catches typing errors.
    -u
  )
endif()

foreach(script wind tail)
  new_check(NAME ${script} COMMAND sh ${FLAGS} ${script}.sh)
endforeach()

set(REEL reel sh reel.sh)
old_check(${REEL})
