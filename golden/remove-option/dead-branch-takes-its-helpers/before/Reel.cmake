function(add_reel turns)
  message(STATUS "seen reel ${turns}")
endfunction()
