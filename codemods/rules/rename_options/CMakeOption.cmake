# NEW_NAME follows OLD_NAME until it is set itself.
get_property(_origin CACHE NEW_NAME PROPERTY HELPSTRING)
if(NOT DEFINED NEW_NAME OR (NOT _origin MATCHES "^$|command line"
    AND NEW_NAME STREQUAL _NEW_NAME_DEFAULT))
  set(NEW_NAME "${OLD_NAME}" CACHE BOOL "" FORCE)
  set(_NEW_NAME_DEFAULT "${NEW_NAME}" CACHE INTERNAL "")
else()
  set(OLD_NAME "${NEW_NAME}")
  unset(_NEW_NAME_DEFAULT CACHE)
endif()
option(NEW_NAME HELP_TEXT "${OLD_NAME}")
