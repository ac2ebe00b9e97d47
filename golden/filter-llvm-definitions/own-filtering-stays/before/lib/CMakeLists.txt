add_library(lib ../main.c)

separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
list(REMOVE_ITEM definitions -D_DEBUG)
target_compile_definitions(lib PRIVATE ${definitions})
