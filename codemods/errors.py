"""The errors that a user can cause."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class UsageError(Exception):
    """The request itself is wrong, so nothing is done. The text is ready to show."""


class ParseError(ValueError):
    """Source that CMake would reject, or that is beyond a limit. Positions count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message, line, column)
        self.message, self.line, self.column = message, line, column

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.message}"


class LimitError(ParseError):
    """Source that is too large or too deeply nested to handle."""


class FileError(NamedTuple):
    """Why one file could not be read, parsed or written."""

    path: Path
    message: str
    line: int = 1
    column: int = 1


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """The end of a message that names the nearest choice, or "" if none is near."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower, 1, cutoff)
    return f"; did you mean '{by_lower[nearest[0]]}'?" if nearest else ""
