"""Turns what CMake generated into facts."""
