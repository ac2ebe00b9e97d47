# Keeps the old names of renamed options working, until the new name is set.
# The old cache entry is never changed: a parent project or an older revision may need it.
# MAY_CHANGE after the names marks an option whose value the project itself rewrites.
function(demo_renamed_option old new)
  set(forwarded _${new}_FROM_${old})
  get_property(done GLOBAL PROPERTY ${forwarded} SET)
  if(done)
    return()
  endif()
  set_property(GLOBAL PROPERTY ${forwarded} TRUE)

  # This entry holds what was last forwarded. It is absent once the user sets the new name.
  get_property(help CACHE ${new} PROPERTY HELPSTRING)
  string(REGEX MATCH "=.*" last "${${forwarded}}")
  set(now "=${${new}}")
  if(NOT DEFINED ${new})
    set(${forwarded} "" CACHE INTERNAL "")
  elseif(help MATCHES "specified on the command line"
         OR (last MATCHES "=" AND NOT last STREQUAL now AND ARGC EQUAL 2))
    unset(${forwarded} CACHE)
  elseif(${forwarded} MATCHES "^=" AND NOT DEFINED ${old})
    # A parent project's normal variable is gone.
    unset(${new} CACHE)
    set(${forwarded} "" CACHE INTERNAL "")
  endif()

  if(DEFINED ${old} AND DEFINED ${forwarded})
    message(DEPRECATION "${old} has been renamed; set ${new} instead.")
    get_property(type CACHE ${old} PROPERTY TYPE)
    set(given "${type}=${${old}}")
    if(NOT ${forwarded} STREQUAL given)
      if(NOT type)
        set(type UNINITIALIZED)
      endif()
      set(${new} "${${old}}" CACHE ${type} "Set from ${old}" FORCE)
      set(${forwarded} "${given}" CACHE INTERNAL "")
    endif()
  elseif(DEFINED ${old})
    message(DEPRECATION "${old} is ignored, because its new name ${new} is set.")
  endif()
endfunction()

demo_renamed_option(X P_X)
