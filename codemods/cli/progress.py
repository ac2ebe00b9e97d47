"""A progress line that appears only when a run takes long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from codemods.cli import terminal
from codemods.engine.passes import Progress

_DELAY_SECONDS = 0.7


@contextmanager
def progress_line() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from threading import Event, Thread

    state = ("Starting", 0, 0)
    finished = Event()

    def update(what: str, done: int, total: int) -> None:
        nonlocal state
        state = (what, done, total)

    def show() -> None:
        if finished.wait(_DELAY_SECONDS):
            return
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots")
        console = terminal.console(sys.stderr)
        with Live(spinner, console=console, transient=True, redirect_stdout=False):
            while True:
                what, done, total = state
                steps = f" {done:,}/{total:,}" if total else ""
                spinner.update(text=Text(terminal.printable(what) + steps))
                if finished.wait(0.1):
                    return

    thread = Thread(target=show, daemon=True)
    thread.start()
    try:
        yield update
    finally:
        finished.set()
        thread.join()
