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
  set(FLAGS ${FLAGS}
    -e  # stop at the first error
    # Catches typing errors.
    -u
  )
endif(NOT WIN32)

foreach(script wind tail)
  old_check(${script} sh ${FLAGS} ${script}.sh)
endforeach()

set(REEL reel sh reel.sh)
old_check(${REEL})
