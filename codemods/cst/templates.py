"""Reads the input of `configure_file` as CMake code."""

import re

from codemods.cst.parser import parse_module
from codemods.errors import ParseError

_PLACEHOLDER_LINE = re.compile(r"(?m)^([ \t]*)(@\w+@|\$\{\w+\})(?=[ \t]*\r?$)")


def template_as_code(text: str) -> str | None:
    """A template as CMake code with all at the same offsets; None if it is something else."""
    code = _PLACEHOLDER_LINE.sub(lambda found: f"{found[1]}{'_' * (len(found[2]) - 2)}()", text)
    try:
        return code if parse_module(code).body else None
    except ParseError:
        return None
