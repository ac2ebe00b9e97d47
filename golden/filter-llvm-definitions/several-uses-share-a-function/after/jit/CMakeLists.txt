demo_filter_llvm_defs(llvm_defs "${LLVM_DEFINITIONS}")
add_definitions(${llvm_defs})
add_library(jit ../main.c)
