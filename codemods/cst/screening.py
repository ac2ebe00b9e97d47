"""Confirms that a file is valid without building its tree, which most files never need."""

import re
from functools import cache

from codemods.cst.parser import BLOCKS, MAX_DEPTH, STRUCTURE
from codemods.cst.patterns import BETWEEN_COMMANDS, END_OF_LINE, plain_arguments


@cache
def _command_line() -> re.Pattern[str]:
    return re.compile(
        rf"{BETWEEN_COMMANDS}"
        rf"(?:([A-Za-z_]\w*+)[ \t]*+\({plain_arguments(2)}\){END_OF_LINE}|\Z|(.).*)",
        re.DOTALL | re.ASCII,
    )


def surely_valid(text: str) -> bool:
    """True only if `parse_module` accepts `text`. False means that only parsing can tell."""
    if "\0" in text:
        return False
    open_blocks: list[str] = []
    for spelled, stray in _command_line().findall(text):
        if stray:
            return False
        name = spelled.lower()
        if name not in STRUCTURE:
            continue
        if name in BLOCKS:
            open_blocks.append(name)
            if len(open_blocks) > MAX_DEPTH:
                return False
            continue
        innermost = open_blocks.pop() if open_blocks else ""
        if name.startswith("else") and innermost == "if":
            open_blocks.append("else" if name == "else" else "if")
        elif name != "end" + innermost.replace("else", "if"):
            return False
    return not open_blocks
