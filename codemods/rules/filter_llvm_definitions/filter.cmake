# Remove exact repeats before splitting, as their values may hold spaces.
string(REPLACE ";" " " RESULT " INPUT ")
foreach(ENTRY IN LISTS KNOWN KNOWN) # twice, for adjacent repeats
  string(REGEX REPLACE "=1$" "" ENTRY "${ENTRY}") # -DX means -DX=1
  string(REPLACE " -D${ENTRY} " " " RESULT "${RESULT}")
  string(REPLACE " -D${ENTRY}=1 " " " RESULT "${RESULT}")
endforeach()
# Split the rest into a list.
string(STRIP "${RESULT}" RESULT)
string(REGEX REPLACE " +-" ";-" RESULT "${RESULT}")
# A macro that already has another value keeps it.
foreach(ENTRY IN LISTS RESULT)
  string(REGEX REPLACE "^-D|=.*|[^A-Za-z0-9_]" "" MACRO "${ENTRY}")
  if(ENTRY MATCHES "^-D" AND ";${KNOWN};" MATCHES ";${MACRO}[=;]")
    message(WARNING "Ignoring LLVM's ${ENTRY}: the macro has another value.")
    list(REMOVE_ITEM RESULT "${ENTRY}")
  endif()
endforeach()
