# An initial cache. CMake reads it after the preset and the -D arguments, so it can leave those be.
set(CMAKE_EXPORT_NO_PACKAGE_REGISTRY ON CACHE INTERNAL "")
foreach(name IN LISTS _CMAKE_CODEMOD_HOOK_VARIABLES)
  if(NOT DEFINED ${name})
    set(${name} "${CMAKE_CURRENT_LIST_DIR}/Interfaces.cmake" CACHE INTERNAL "")
    break()
  endif()
endforeach()
