"""Pieces of the regular expressions that read CMake code."""


def run_of(*alternatives: str) -> str:
    """Any number of these, with no backtracking.

    Before Python 3.11.5, a possessive repeat keeps what its last, failed turn consumed. A final
    alternative that never matches makes it rewind.
    """
    return f"(?:{'|'.join(alternatives)}|(?!))*+"


STRING_CONTENT = run_of(r'[^"\\]++', r"\\.")
STRING = f'"{STRING_CONTENT}"'
LINE_COMMENT = r"#(?!\[=*\[)[^\n]*+"
BETWEEN_COMMANDS = run_of(r"[ \t\r\n]++", LINE_COMMENT)
END_OF_LINE = rf"[ \t\r]*+(?:{LINE_COMMENT})?(?:\n|\Z)"
_FLAT = rf'[^()"#\\\[]++|{STRING}|{LINE_COMMENT}|\\[^\r\n]|\[(?!=*\[)'


def plain_arguments(depth: int) -> str:
    """Arguments that are surely valid: without brackets, and at most `depth` parentheses deep."""
    return run_of(_FLAT, rf"\({plain_arguments(depth - 1)}\)") if depth else run_of(_FLAT)
