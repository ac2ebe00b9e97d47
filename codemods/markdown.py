"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

_UNPRINTABLE = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#!]|(?<![^\W_])_|_(?![^\W_])")


def one_line(text: str) -> str:
    """`text` with line ends and control characters spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain(text: str) -> str:
    """Text for the middle of a line."""
    # A forge notifies the account after an @ wherever that is not code, escaped or not.
    pieces = re.split(r"((?<!\w)@[\w/-]+)", one_line(text))
    return "".join(
        code(piece) if index % 2 else _MARKUP.sub(r"\\\g<0>", piece)
        for index, piece in enumerate(pieces)
    )


def code(text: str) -> str:
    text = one_line(text)
    fence = "`" * (_longest_run(text) + 1)
    space = " " if "`" in text or not text else ""
    return f"{fence}{space}{text}{space}{fence}"


def block(text: str) -> str:
    fence = "`" * max(3, _longest_run(text) + 1)
    return "\n".join([f"{fence}text", *map(one_line, text.rstrip().splitlines()), fence])


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already. A bar ends a cell even in code, unless it is escaped."""
    lines = [header, ["---"] * len(header), *rows]
    cells = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def bullets(items: Sequence[str], most: int) -> str:
    more = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return "\n".join(f"- {item}" for item in [*items[:most], *more])
