"""The two source trees, and the scratch copies that CMake runs in."""
