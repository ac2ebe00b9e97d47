add_definitions(${LLVM_DEFINITIONS})
add_library(jit ../main.c)
