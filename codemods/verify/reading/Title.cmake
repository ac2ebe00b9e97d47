cmake_policy(GET_WARNING "${POLICY}" warning)
message("${warning}")
