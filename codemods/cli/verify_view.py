"""Shows a verification while it runs, and its result."""

import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from codemods.cli import terminal
from codemods.cli.progress import progress_line
from codemods.cli.terminal import Span, count
from codemods.engine.passes import Progress
from codemods.verify import Difference, Outcome, Result, explaining

_MOST_DIFFERENCES, _MOST_ACCEPTED, _MOST_PLACES = 20, 3, 10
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
    if result.passed:
        return 0
    return 2 if result.outcome is Outcome.UNKNOWN else 1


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
    terminal.write_lines(stream, _grouped(result.differences, result, _MOST_DIFFERENCES, stream))


def _grouped(
    differences: Sequence[Difference], result: Result, most: int, stream: TextIO
) -> list[list[Span]]:
    """Each difference under its causes and policies or, where none is known, its category."""
    order = list(_TITLES)
    groups: dict[tuple[str, ...], list[Difference]] = {}
    for difference in sorted(differences, key=lambda d: order.index(d.category)):
        titles = [explaining.cause(fix, result) for fix in difference.causes]
        titles += [f"{policy}: {result.titles[policy]}" for policy in difference.policies]
        groups.setdefault(tuple(titles or [_TITLES[difference.category]]), []).append(difference)
    lines: list[list[Span]] = []
    for heads, group in groups.items():
        lines += ([(line, "bold")] for head in heads for line in _wrapped(head, stream))
        lines += (line for difference in group[:most] for line in _lines(difference, stream))
        lines += _more(group, most)
    return lines


def _more(items: Sequence[object], most: int) -> list[list[Span]]:
    rest = len(items) - most
    return [[(f"  and {rest:,} more; --format json lists them all", "dim")]] if rest > 0 else []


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
    policies = {policy for difference in result.accepted for policy in difference.policies}
    excused = "expected" if policies <= set(result.expected) else "accepted"
    cause, *details = (result.cause or "").split("\n")
    if result.outcome is Outcome.IDENTICAL:
        where += f", apart from what the {excused} policies change" if result.accepted else ""
        said = f"CMake generates the same build{where}." if compared else "the trees are the same."
    elif result.outcome is Outcome.DIFFERENT:
        said = f"{count(len(result.differences), 'difference')}{where}."
        details = [cause, *details] if cause else []
    else:
        said = cause if details else f"{cause}."
    if result.outcome is Outcome.BROKEN:
        details += [f"To blame: {explaining.cause(fix, result)}" for fix in result.culprits]
    word = "Cannot tell" if result.outcome is Outcome.UNKNOWN else result.outcome.capitalize()
    first, *rest = _wrapped(f"{word}: {said}", sys.stderr)
    style = _STYLES.get(result.outcome, "bold red")
    lines: list[list[Span]] = [[(f"{word}:", style), first[len(word) + 1 :]]]
    lines += ([line] for line in (*rest, *(f"  {detail}" for detail in details)))
    if compared and (sentence := explaining.how_many_ran(result.coverage)):
        places = explaining.places_not_run(result)
        lines.append([sentence])
        lines += ([f"  {place}"] for place in places[:_MOST_PLACES])
        lines += _more(places, _MOST_PLACES)
    if result.accepted:
        lines.append([f"{excused.capitalize()}:"])
        lines += _grouped(result.accepted, result, _MOST_ACCEPTED, sys.stderr)
    if blamed := sorted({policy for d in result.differences for policy in d.policies}):
        flags = " ".join(f"--accept-policy {policy}" for policy in blamed)
        lines.append([f"To accept what the policies change, add {flags}"])
    lines += ([(line, "dim")] for note in result.notes for line in _wrapped(note, sys.stderr))
    terminal.write_lines(sys.stderr, lines)
