"""The ways to copy less of a tree. Verification starts over without one that CMake noticed."""

import enum


class Shortcut(enum.Enum):
    STAND_INS = enum.auto()
    TRIPWIRES = enum.auto()


class ShortcutNoticedError(Exception):
    """A run looked at something that was not really copied."""

    def __init__(self, shortcut: Shortcut) -> None:
        self.shortcut = shortcut
