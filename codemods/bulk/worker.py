"""A process that migrates one repository after another, and dies with its parent."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

from codemods.bulk.git import prepare_environment
from codemods.bulk.job import Job
from codemods.bulk.migration import Migration
from codemods.bulk.rows import Row
from codemods.bulk.tasks import Task
from codemods.bulk.workspace import Workspace
from codemods.engine.registry import available_rules
from codemods.project.programs import taskkill

SECONDS_TO_CLEAN_UP = 3.0


class Assignment(NamedTuple):
    """What all workers of a run share."""

    job: Job
    workspace: Workspace
    rules_digest: str
    is_paced: bool


class TurnRequest:
    """Asks the parent when to push. A worker's other messages are its step, and its row."""


class _Reporter:
    def __init__(self, connection: Connection, is_paced: bool) -> None:
        self._connection, self._is_paced = connection, is_paced

    def step(self, text: str) -> None:
        self._connection.send(text)

    def wait_for_turn(self) -> None:
        if self._is_paced:
            self._connection.send(TurnRequest())
            self._connection.recv()


def serve(connection: Connection, assignment: Assignment) -> None:
    """Take tasks until None arrives."""
    _detach()
    prepare_environment()
    job = assignment.job
    rules = available_rules(job.plugins)
    reporter = _Reporter(connection, assignment.is_paced)
    try:
        while task := connection.recv():
            fingerprint = job.fingerprint(task, assignment.rules_digest)
            try:
                row = Migration(task, job, fingerprint, rules, assignment.workspace, reporter).run()
            except Exception as error:
                row = _crashed(task, error)
            connection.send(row)
    except (EOFError, ConnectionError):
        pass  # The parent is gone.


def _crashed(task: Task, error: Exception) -> Row:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__}: {error}, at {os.path.basename(frame.filename)}:{frame.lineno}"
    return Row.start(task).fail(task.entry.location.redact(f"cmake-codemod failed ({cause})"))


def _detach() -> None:
    """In a session of its own, no child has a terminal to prompt on, and one signal ends all."""
    if sys.platform != "win32":
        os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN if sys.platform == "win32" else _unwind)
    signal.signal(signal.SIGTERM, _unwind)
    # Standard output is the report's, whatever a plugin prints.
    os.dup2(2, 1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _unwind(*_: Any) -> NoReturn:
    """Verification stops its CMake runs on the way out. A second signal must not disturb that."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise SystemExit(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal_tree(os.getpid(), kill=False)
        time.sleep(SECONDS_TO_CLEAN_UP)
        signal_tree(os.getpid(), kill=True)


def signal_tree(worker: int, *, kill: bool) -> None:
    """End a worker and its children. Unless it is killed, git removes its lock files."""
    if sys.platform == "win32":
        taskkill(worker)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker, signal.SIGKILL if kill else signal.SIGTERM)
