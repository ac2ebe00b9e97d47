"""Shows a verification while it runs, and its result."""

import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TextIO

from codemods.cli import terminal
from codemods.cli.progress import progress_line
from codemods.cli.terminal import Span, count
from codemods.engine.running import Progress
from codemods.verify import Difference, Outcome, Result

_MOST_PER_CATEGORY = 20
_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT")
_TITLES = {
    "configure": "Configuring",
    "target": "Targets",
    "source": "Sources",
    "macro": "Macros",
    "include": "Include directories",
    "flag": "Compile flags",
    "link": "Link lines",
    "custom command": "Custom commands",
    "test": "Tests",
    "install": "Install rules",
    "export": "Exported targets",
    "file": "Generated files",
    "cache": "Cache entries",
}
_STYLES = {Outcome.IDENTICAL: "bold green", Outcome.REPAIRED: "bold green"}


def exit_status(result: Result) -> int:
    return 0 if result.passed else 2 if result.outcome is Outcome.UNKNOWN else 1


@contextmanager
def verifying() -> Iterator[Progress]:
    """Shows progress, and makes a request to terminate clean up as Ctrl-C does."""
    names = _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        with progress_line() as progress:
            yield progress
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def show_differences(result: Result, stream: TextIO) -> None:
    order = list(_TITLES)
    ordered = sorted(result.differences, key=lambda d: order.index(d.category))
    lines: list[list[Span]] = []
    for category, group in groupby(ordered, lambda difference: difference.category):
        differences = list(group)
        lines.append([(_TITLES[category], "bold")])
        for difference in differences[:_MOST_PER_CATEGORY]:
            lines += _lines(difference, stream)
        if rest := differences[_MOST_PER_CATEGORY:]:
            lines.append([(f"  and {len(rest):,} more; --format json lists them all", "dim")])
    terminal.write_lines(stream, lines)


def _lines(difference: Difference, stream: TextIO) -> list[list[Span]]:
    first, *rest = _wrapped(difference.text, stream, "  ")
    named = first.find(": ") + 1 if difference.targets else 0
    lines: list[list[Span]] = [[(first[:named], "cyan"), first[named:]]]
    lines += ([line] for line in rest)
    return lines


def _wrapped(text: str, stream: TextIO, indent: str = "") -> list[str]:
    """Piped, one line stays one line."""
    if not stream.isatty():
        return [indent + text]
    return textwrap.wrap(
        terminal.printable(text),
        shutil.get_terminal_size().columns,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def show_verdict(result: Result) -> None:
    compared = len(result.configurations)
    where = f" in {compared:,} configurations" if compared > 1 else ""
    cause, *details = (result.cause or "").split("\n")
    if result.outcome is Outcome.IDENTICAL:
        said = f"CMake generates the same build{where}." if compared else "the trees are the same."
    elif result.outcome is Outcome.DIFFERENT:
        said = f"{count(len(result.differences), 'difference')}{where}."
        details = [cause, *details] if cause else []
    else:
        said = cause if details else f"{cause}."
    word = "Cannot tell" if result.outcome is Outcome.UNKNOWN else result.outcome.capitalize()
    first, *rest = _wrapped(f"{word}: {said}", sys.stderr)
    style = _STYLES.get(result.outcome, "bold red")
    lines: list[list[Span]] = [[(f"{word}:", style), first[len(word) + 1 :]]]
    lines += ([line] for line in (*rest, *(f"  {detail}" for detail in details)))
    lines += ([(line, "dim")] for note in result.notes for line in _wrapped(note, sys.stderr))
    terminal.write_lines(sys.stderr, lines)
