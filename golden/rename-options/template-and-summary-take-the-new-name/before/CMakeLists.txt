cmake_minimum_required(VERSION 3.16)
project(demo NONE)

include(FeatureSummary)

option(WITH_ZSTD "Use zstd" ON)

add_feature_info(WITH_ZSTD WITH_ZSTD "compression with zstd")
configure_file(build_info.h.in build_info.h @ONLY)
feature_summary(WHAT ALL)
