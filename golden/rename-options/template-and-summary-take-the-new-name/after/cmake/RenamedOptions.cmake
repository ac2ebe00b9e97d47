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

demo_renamed_option(WITH_ZSTD DEMO_WITH_ZSTD)
