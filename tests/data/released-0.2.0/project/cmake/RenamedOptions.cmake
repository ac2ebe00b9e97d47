# Keeps the old names of renamed options working, until the new name is set.
function(zip_renamed_option old new)
  # This entry holds the value that was last forwarded. It goes once the new name is set.
  set(forwarded _${new}_FROM_${old})
  get_property(origin CACHE ${new} PROPERTY HELPSTRING)
  if(NOT DEFINED ${new})
    set(${forwarded} "" CACHE INTERNAL "")
  elseif(origin MATCHES "specified on the command line")
    unset(${forwarded} CACHE)
  endif()

  get_property(origin CACHE ${old} PROPERTY HELPSTRING)
  get_property(cached CACHE ${old} PROPERTY VALUE)
  if(NOT DEFINED ${old})
    return()
  elseif(DEFINED ${forwarded} AND NOT cached STREQUAL ${old})
    # A parent project's normal variable is forwarded as one.
    message(WARNING "${old} has been renamed; set ${new} instead.")
    set(${new} "${${old}}" PARENT_SCOPE)
  elseif(DEFINED ${forwarded} AND NOT ${forwarded} STREQUAL "=${${old}}")
    message(WARNING "${old} has been renamed; set ${new} instead.")
    set(${new} "${${old}}" CACHE UNINITIALIZED "Set from ${old}" FORCE)
    set(${forwarded} "=${${old}}" CACHE INTERNAL "")
  elseif(NOT DEFINED ${forwarded} AND origin MATCHES "specified on the command line")
    message(WARNING "${old} is ignored, because its new name ${new} is set; drop it with -U${old}.")
  endif()
endfunction()

zip_renamed_option(WITH_ZSTD ZIP_WITH_ZSTD)
