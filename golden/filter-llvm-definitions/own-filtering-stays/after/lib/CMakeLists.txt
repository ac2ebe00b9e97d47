add_library(lib ../main.c)

separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
list(REMOVE_ITEM definitions -D_DEBUG)
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/LLVMDefinitions.cmake")
demo_llvm_definitions(target_compile_definitions lib PRIVATE "${definitions}")
