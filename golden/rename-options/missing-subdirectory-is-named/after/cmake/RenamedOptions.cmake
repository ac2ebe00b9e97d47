# Keeps the old names of renamed options working. If both names are given at once, the new one wins.
function(demo_renamed_option old new)
  # This entry holds "=" and the value that was last forwarded. It goes once the new name is set.
  set(last _${new}_FROM_${old})
  # The help text tells whether an entry has just been given with -D.
  get_property(new_help CACHE ${new} PROPERTY HELPSTRING)
  get_property(old_help CACHE ${old} PROPERTY HELPSTRING)
  get_property(cached CACHE ${old} PROPERTY VALUE)
  # The saved cache has the old name as the last run left it. No entry counts as an empty one.
  if(EXISTS "${CMAKE_BINARY_DIR}/CMakeCache.txt" AND NOT CMAKE_SCRIPT_MODE_FILE)
    load_cache("${CMAKE_BINARY_DIR}" READ_WITH_PREFIX saved_ ${old})
  endif()
  string(APPEND saved_${old} "")

  if(new_help MATCHES "on the command line")
    unset(${last} CACHE)
  elseif(NOT (DEFINED ${new} OR DEFINED ${last}) OR (old_help MATCHES "on the command line"
      AND NOT cached STREQUAL saved_${old} AND CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      OR (NOT DEFINED ${old} AND saved_${old} MATCHES "." AND ${last}))
    # Nobody has set the new name, or -D overrides it at the top level, or -U resets the option.
    unset(${new} CACHE)
    set(${last} "" CACHE INTERNAL "")
  endif()

  if(NOT DEFINED ${last} AND old_help MATCHES "on the command line")
    message(WARNING "${old} is ignored, because its new name ${new} is set; drop it with -U${old}.")
  elseif(NOT DEFINED ${last} OR NOT DEFINED ${old})
    # There is nothing to forward.
  elseif(NOT cached STREQUAL ${old})
    # A parent project's normal variable is forwarded as one.
    message(WARNING "${old} has been renamed; set ${new} instead.")
    set(${new} "${${old}}" PARENT_SCOPE)
  elseif(old_help MATCHES "on the command line" OR NOT cached STREQUAL saved_${old}
      OR (NOT ${last} STREQUAL "=${cached}" AND (${last} OR NOT DEFINED ${new})))
    # It has a new value, and is not just another project's option that was declared after ours.
    message(WARNING "${old} has been renamed; set ${new} instead.")
    string(REGEX REPLACE ".*on the command line.*" "${old} is renamed to ${new}" help "${old_help}")
    set_property(CACHE ${old} PROPERTY HELPSTRING "${help}")
    # The type goes along: without one, a relative path would be made absolute.
    get_property(type CACHE ${old} PROPERTY TYPE)
    set(${new} "${cached}" CACHE ${type} "${help}" FORCE)
    set(${last} "=${cached}" CACHE INTERNAL "")
  endif()
endfunction()

# Code from elsewhere may use an option by its old name too. It gets those that are listed with
# this macro, between demo_set_old_names() and demo_unset_old_names().
macro(demo_shared_option old new)
  demo_renamed_option(${old} ${new})
  list(INSERT demo_old_names 0 ${old})
  set(demo_new_name_of_${old} ${new})
endmacro()

function(demo_set_old_names)
  foreach(old IN LISTS demo_old_names)
    set(new ${demo_new_name_of_${old}})
    if(DEFINED ${new} AND DEFINED ${old} AND NOT ${old} STREQUAL ${new})
      set(${old} "${${new}}" PARENT_SCOPE)
    endif()
    # It needs a cache entry with a type, or an option() of that name may drop a normal variable.
    get_property(type CACHE ${old} PROPERTY TYPE)
    if(type MATCHES "UNINITIALIZED" AND DEFINED ${new} AND NOT ${old} STREQUAL ${new})
      set_property(CACHE ${old} PROPERTY TYPE STRING)
    elseif(DEFINED ${new} AND NOT type)
      set(${old} "${${new}}" CACHE INTERNAL "")
      set_property(GLOBAL APPEND PROPERTY demo_cached_names ${old})
    endif()
  endforeach()
endfunction()

function(demo_unset_old_names)
  get_property(cached_names GLOBAL PROPERTY demo_cached_names)
  set_property(GLOBAL PROPERTY demo_cached_names "")
  foreach(old IN LISTS cached_names)
    unset(${old} CACHE)
  endforeach()
endfunction()

demo_shared_option(BUILD_TESTS DEMO_BUILD_TESTS)
