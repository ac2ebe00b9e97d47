"""Shows a bulk run's progress: as a live table on a terminal, and line by line elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from codemods.bulk.pool import Activity
from codemods.bulk.rows import Row
from codemods.bulk.running import Watcher
from codemods.cli import terminal
from codemods.cli.bulk_view import STYLES


class _Log:
    """Progress for a file or a CI log: a line for each repository."""

    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0

    def working(self, activities: list[Activity]) -> None:
        """Steps are too many for a log."""

    def finished(self, row: Row) -> None:
        self._done += 1
        status = (row.status.value, STYLES[row.status])
        terminal.say(f"[{self._done}/{self._total}] {row.name}: ", status)


@contextmanager
def watching(total: int) -> Iterator[Watcher]:
    if sys.stderr.isatty() and not (console := terminal.console(sys.stderr)).is_dumb_terminal:
        from codemods.cli.bulk_live import LiveTable

        with LiveTable(console, total) as table:
            yield table
    else:
        yield _Log(total)
