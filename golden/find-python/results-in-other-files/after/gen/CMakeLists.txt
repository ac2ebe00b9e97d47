if(Python3_Interpreter_FOUND)
  execute_process(COMMAND ${Python3_EXECUTABLE} -c "print(6 * 7)" OUTPUT_VARIABLE answer)
  message(STATUS "seen ${answer}")
endif(Python3_Interpreter_FOUND)
