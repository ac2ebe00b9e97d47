"""What becomes of an old name at one place."""

import enum
import re


class Verdict(enum.Enum):
    RENAME = enum.auto()
    LIST = enum.auto()
    IGNORE = enum.auto()


def is_ordinary(name: str) -> bool:
    """A single word, such as STATIC, has other meanings."""
    return "_" not in name.strip("_")


def line_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before and after a name on its line, within reason."""
    before, after = text[max(start - 300, 0) : start], text[end : end + 300]
    return before.rpartition("\n")[2], after.partition("\n")[0]


def is_variable(before: str) -> bool:
    """The name is read as a variable of a shell, of make or of a CI service."""
    return bool(re.search(r"(\$[({]?|%|(?i:env)[:{]|\w\.)$", before))
