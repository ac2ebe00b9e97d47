# demo_count_parts(<items> <result>) counts them.
function(demo_count_parts items result)
  list(LENGTH items length)
  set(${result} ${length} PARENT_SCOPE)
endfunction(demo_count_parts)

# The old name, for the users of this module.
macro(count_parts items result)
  demo_count_parts("${items}" "${result}" ${ARGN})
endmacro()
