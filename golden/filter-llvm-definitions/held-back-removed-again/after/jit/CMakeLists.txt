add_library(jit ../main.c)
