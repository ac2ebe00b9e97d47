if(PYTHONINTERP_FOUND)
  execute_process(COMMAND ${PYTHON_EXECUTABLE} -c "print(6 * 7)" OUTPUT_VARIABLE answer)
  message(STATUS "seen ${answer}")
endif(PYTHONINTERP_FOUND)
