add_library(jit ../main.c)
target_compile_definitions(jit PRIVATE ${COMMON_DEFINES})
