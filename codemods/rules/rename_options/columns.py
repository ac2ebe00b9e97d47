"""Keeps the column after a name in its place when the name's length changes."""

import re
from pathlib import Path

from codemods.project.edits import Edit

# No other name fits between a name and its gap, so two renames never edit the same gap.
_GAP = re.compile(r"""(?::[A-Z]+)?(?:=(?:ON|OFF|[01]))?[`*'":]*( +)(?=\S)""")


def realigned(path: Path, text: str, end: int, growth: int) -> Edit | None:
    """For a name that ends at `end`. Without enough room, the gap shrinks as far as it can."""
    gap = _GAP.match(text, end)
    if not gap or not growth:
        return None
    has_border = text[gap.end()] in "|\\"
    least = 1 if has_border else 2
    if len(gap[1]) < least or not _is_column(text, gap.end()):
        return None
    spaces = " " * max(len(gap[1]) - growth, least)
    return Edit(path, *gap.span(1), spaces) if spaces != gap[1] else None


def _is_column(text: str, at: int) -> bool:
    """Whether a field starts at the same place in a line close by."""
    start = text.rfind("\n", 0, at) + 1
    above = text[max(start - 1000, 0) : start].split("\n")[-3:-1]
    below = text[at : at + 1000].split("\n")[1:3]
    field = re.compile(r"[ +=-][|+]| \S")
    return any(field.match(line, at - start - 1) for line in above + below)
