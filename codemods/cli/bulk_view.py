"""What `bulk` shows when it is done."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from codemods.bulk.report import Report
from codemods.bulk.rows import Row, Status
from codemods.bulk.workspace import REPORT_MARKDOWN
from codemods.cli import terminal
from codemods.cli.terminal import Span, count
from codemods.rules.findings import SYMBOL_KINDS
from codemods.sequences import first_few

STYLES = {
    Status.PUSHED: "green",
    Status.COMMITTED: "green",
    Status.PATCHED: "cyan",
    Status.UNCHANGED: "dim",
    Status.HELD: "bold yellow",
    Status.FAILED: "bold red",
    Status.PENDING: "yellow",
}
_STATUS_WIDTH = max(map(len, Status)) + 2
_WIDEST_NAME = 32


def result_in_brief(row: Row) -> str:
    parts = []
    if row.status is Status.HELD:
        parts.append(f"held by {first_few(row.held_by, 5)}")
    if row.changes:
        extent = f"{count(row.changes, 'change')} in {count(len(row.changed), 'file')}"
        parts.append(f"{extent} {row.progress}" if row.progress else extent)
    if row.left:
        parts.append(f"{len(row.left):,} left for you")
    if row.verification:
        accepted = ", ".join(row.verification.accepted)
        parts.append(row.verification.outcome + (f" apart from {accepted}" if accepted else ""))
    return ", ".join(parts)


def show_report(report: Report, folder: Path, format: str) -> None:
    if format == "json":
        terminal.write_bytes(report.as_json().encode())
    else:
        terminal.write_lines(sys.stdout, _lines(report.rows))
    terminal.say((report.summary, "bold"))
    if reused := sum(row.reused for row in report.rows):
        terminal.say((f"Already done by an earlier run: {reused:,}.", "dim"))
    terminal.say(f"Report: {folder / REPORT_MARKDOWN}")


def _lines(rows: list[Row]) -> Iterator[list[Span]]:
    """Failures come last, where they stay on the screen."""
    names = [terminal.printable(row.name) for row in rows]
    width = max((len(name) for name in names if len(name) <= _WIDEST_NAME), default=0)
    for row in sorted(rows, key=lambda row: row.status is Status.FAILED):
        status = (row.status.value.ljust(_STATUS_WIDTH), STYLES[row.status])
        name = terminal.printable(row.name)
        brief = result_in_brief(row)
        yield [status, (name.ljust(width + 1) + " " if brief else name, "bold"), brief]
        remarks = [(line, "") for line in (row.error or "").splitlines()]
        for text, style in [*remarks, *((note, "dim") for note in row.notes)]:
            for line in _wrapped(text):
                yield [" " * _STATUS_WIDTH, (line, style)]


def _wrapped(text: str) -> list[str]:
    if not sys.stdout.isatty():
        return [text]
    width = max(20, shutil.get_terminal_size().columns - _STATUS_WIDTH)
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def warn_of_unused(overrides: Mapping[str, Any], report: Report) -> None:
    """A name that no repository has may be a typing mistake, which `apply` would refuse."""
    renamed = {old for row in report.rows for old in row.renames}
    unused = []
    for field in ("rename", *(f"rename_{kind}" for kind in SYMBOL_KINDS)):
        fold = str.lower if field == "rename_command" else str
        for pattern in overrides.get(field, {}):
            if not any(fnmatchcase(fold(old), fold(pattern)) for old in renamed):
                unused.append(pattern)
    if unused:
        terminal.say((f"Renamed in no repository: {', '.join(unused)}.", "yellow"))
