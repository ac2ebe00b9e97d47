"""What CMake means: signatures as data, generator expressions and variable references."""
