if(X)
endif()
