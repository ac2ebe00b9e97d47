cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include(FeatureSummary)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
option(DEMO_WITH_ZSTD "Use zstd" ON)

add_feature_info(DEMO_WITH_ZSTD DEMO_WITH_ZSTD "compression with zstd")
configure_file(build_info.h.in build_info.h @ONLY)
feature_summary(WHAT ALL)
