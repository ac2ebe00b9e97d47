"""Writing to the user. Importing rich is slow, so it is used only where colour is."""

import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from codemods.project.ignoring import repository_of

if TYPE_CHECKING:
    from rich.console import Console

Span = str | tuple[str, str]
"""Text, or text and a rich style."""

_UNPRINTABLE = "[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_color = "auto"


def choose_color(choice: str) -> None:
    global _color
    _color = choice


def default_color(choice: str) -> None:
    if _color == "auto":
        choose_color(choice)


def uses_color(stream: TextIO) -> bool:
    if _color != "auto":
        return _color == "always"
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """`text` with nothing that a terminal would act on. Stray bytes are read as Latin-1."""

    def spell(found: re.Match[str]) -> str:
        code = ord(found[0])
        if 0xDC80 <= code <= 0xDCFF and (code := code - 0xDC00) >= 0xA0:
            return chr(code)
        return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"

    return text if text.isprintable() else re.sub(_UNPRINTABLE, spell, text)


def console(stream: TextIO) -> "Console":
    """A console that takes no text for markup."""
    from rich.console import Console

    _tolerate_any_character(stream)
    colored = uses_color(stream)
    return Console(
        file=stream,
        force_terminal=True if colored else stream.isatty(),
        color_system=("standard" if _color == "always" else "auto") if colored else None,
        no_color=not colored,
        markup=False,
        emoji=False,
        highlight=False,
    )


def write_lines(stream: TextIO, lines: Iterable[Iterable[Span]]) -> None:
    """Lines that the terminal wraps by itself, so that paths stay clickable."""
    spans = [[(span, "") if isinstance(span, str) else span for span in line] for line in lines]
    if not spans:
        return
    if uses_color(stream):
        from rich.text import Text

        texts = [
            Text.assemble(*[(printable(text), style) for text, style in line]) for line in spans
        ]
        console(stream).print(Text("\n").join(texts), soft_wrap=True)
    else:
        _tolerate_any_character(stream)
        stream.write("".join(printable("".join(t for t, _ in line)) + "\n" for line in spans))
        stream.flush()


def write_bytes(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def write_json(report: object) -> None:
    import json

    write_bytes(f"{json.dumps(report, indent=2)}\n".encode())


def say(*spans: Span) -> None:
    """One line of progress or summary, on standard error."""
    write_lines(sys.stderr, [spans])


def error(message: str) -> None:
    say(("error: ", "bold red"), message)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _tolerate_any_character(stream: TextIO) -> None:
    if stream.errors != "backslashreplace" and hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")


def shown(path: Path) -> str:
    """`path` as it can be opened from the working directory."""
    return _shown_from(os.getcwd(), path)


@cache
def _shown_from(folder: str, path: Path) -> str:
    here = Path(os.path.realpath(folder))
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def shown_from_top(path: Path) -> str:
    """`path` as a CI service names it: from the top of the repository that the job checks."""
    workspace = Path(os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or os.curdir))
    # The outer repository comes first, for a file in a submodule. A checkout may also lack `.git`.
    for top in (repository_of(workspace), repository_of(path.parent), workspace):
        if top and path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return shown(path)
