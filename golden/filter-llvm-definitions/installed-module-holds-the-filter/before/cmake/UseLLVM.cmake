add_definitions(${LLVM_DEFINITIONS})
