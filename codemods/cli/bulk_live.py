"""The table that a terminal shows while `bulk` runs."""

import time
from collections import Counter
from types import TracebackType

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from codemods.bulk.pool import Activity
from codemods.bulk.rows import Row, Status
from codemods.cli.bulk_view import STYLES, result_in_brief
from codemods.cli.terminal import printable

_SECONDS_BETWEEN_FRAMES = 0.2
_MOST_LINES = 16


class LiveTable:
    """It is drawn from the run's own loop, since a process that forks must have no threads."""

    def __init__(self, console: Console, total: int) -> None:
        self._console, self._total = console, total
        self._live = Live(
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._rows: list[Row] = []
        self._started, self._drawn = time.monotonic(), 0.0

    def __enter__(self) -> "LiveTable":
        self._live.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _error: object, _trace: TracebackType | None
    ) -> None:
        self._live.stop()

    def finished(self, row: Row) -> None:
        self._rows.append(row)

    def working(self, activities: list[Activity]) -> None:
        if (now := time.monotonic()) - self._drawn >= _SECONDS_BETWEEN_FRAMES:
            self._drawn = now
            self._live.update(Group(self._table(activities), self._totals(now)), refresh=True)

    def _table(self, activities: list[Activity]) -> Table:
        """The last repositories that were finished, above those that have run the longest."""
        room = max(1, min(_MOST_LINES, self._console.height - 4))
        running = sorted(activities, key=lambda activity: -activity.seconds)[:room]
        table = Table(box=None, pad_edge=False, expand=True)
        table.add_column("Status", width=10, no_wrap=True)
        table.add_column("Repository", ratio=2, no_wrap=True)
        table.add_column("Details", ratio=3, no_wrap=True)
        for row in self._rows[max(0, len(self._rows) - room + len(running)) :]:
            details = row.error.partition("\n")[0] if row.error else result_in_brief(row)
            status = Text(row.status.value, STYLES[row.status])
            table.add_row(status, Text(printable(row.name)), Text(printable(details)))
        for name, step, seconds in running:
            details = f"{step} ({_clock(seconds)})"
            table.add_row(Text("running", "yellow"), Text(printable(name)), Text(details))
        return table

    def _totals(self, now: float) -> Table:
        counts = Counter(row.status for row in self._rows)
        text = Text(f"{len(self._rows):,}/{self._total:,}  {_clock(now - self._started)}")
        for status in filter(counts.__contains__, Status):
            text.append(f"  {counts[status]:,} {status}", STYLES[status])
        line = Table.grid(padding=(0, 2))
        line.add_row(ProgressBar(self._total, len(self._rows), width=10), text)
        return line


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
