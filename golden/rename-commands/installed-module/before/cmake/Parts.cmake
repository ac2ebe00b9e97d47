# count_parts(<items> <result>) counts them.
function(count_parts items result)
  list(LENGTH items length)
  set(${result} ${length} PARENT_SCOPE)
endfunction(count_parts)
