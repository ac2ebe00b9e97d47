"""Old names outside CMake code."""
