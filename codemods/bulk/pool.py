"""Hands tasks to worker processes, times them, and paces their pushes.

They are processes, since the rules need a processor each and a time-out must be able to end them.
"""

import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from multiprocessing.connection import wait
from typing import NamedTuple

from codemods.bulk.rows import Row
from codemods.bulk.tasks import Task
from codemods.bulk.worker import SECONDS_TO_CLEAN_UP, Assignment, TurnRequest, serve, signal_tree

_TICK = 0.1


class Activity(NamedTuple):
    name: str
    step: str
    seconds: float


class Limits(NamedTuple):
    jobs: int
    timeout: float
    """Seconds for one repository, not counting its wait for a turn to push."""
    push_interval: float = 0


class _Worker:
    def __init__(self, assignment: Assignment, task: Task) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=serve, args=(theirs, assignment))
        self.process.start()
        theirs.close()
        self.take(task)

    def take(self, task: Task) -> None:
        self.task, self.step, self.started = task, "starting", time.monotonic()
        self.waiting_since: float | None = None
        self.send(task)

    def send(self, message: object) -> None:
        try:
            self.connection.send(message)
        except OSError:
            self.signal(kill=True)  # Its end is noticed when it is next read from.

    def seconds(self, now: float) -> float:
        return (self.waiting_since or now) - self.started

    def signal(self, *, kill: bool) -> None:
        assert self.process.pid
        signal_tree(self.process.pid, kill=kill)
        # It may not have a group of its own yet.
        self.process.kill() if kill else self.process.terminate()


class Pool:
    def __init__(self, tasks: Sequence[Task], assignment: Assignment, limits: Limits) -> None:
        self._tasks = deque(tasks)
        self._assignment, self._limits = assignment, limits
        self._busy: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._next_push = 0.0

    def rows(self, watch: Callable[[list[Activity]], None]) -> Generator[Row, None, None]:
        """Each task's row as it is finished. Closing the iterator ends all work."""
        try:
            while self._tasks or self._busy:
                while self._tasks and len(self._busy) < self._limits.jobs:
                    self._busy.append(_Worker(self._assignment, self._tasks.popleft()))
                ready = wait([worker.connection for worker in self._busy], _TICK)
                for worker in list(self._busy):
                    if (
                        row := self._read(worker)
                        if worker.connection in ready
                        else self._time(worker)
                    ):
                        yield row
                now = time.monotonic()
                self._grant_turn(now)
                watch([Activity(w.task.name, w.step, w.seconds(now)) for w in self._busy])
        finally:
            _stop(self._busy)
            for worker in self._idle:
                worker.process.join(SECONDS_TO_CLEAN_UP)
                # Unlike a stop, this spares what git meant to leave, such as an ssh master.
                worker.process.kill()

    def _read(self, worker: _Worker) -> Row | None:
        try:
            message = worker.connection.recv()
        except (EOFError, OSError):
            self._drop(worker)
            cause = f"the process died (status {worker.process.exitcode}) while {worker.step}"
            return Row.start(worker.task).fail(cause)
        if isinstance(message, TurnRequest):
            worker.step, worker.waiting_since = "waiting to push", time.monotonic()
        elif isinstance(message, str):
            worker.step = message
        elif self._tasks:
            worker.take(self._tasks.popleft())
        else:
            worker.send(None)
            self._busy.remove(worker)
            self._idle.append(worker)
        return message if isinstance(message, Row) else None

    def _time(self, worker: _Worker) -> Row | None:
        if worker.seconds(time.monotonic()) < self._limits.timeout:
            return None
        self._drop(worker)
        cause = f"timed out after {self._limits.timeout:g} s while {worker.step}"
        return Row.start(worker.task).fail(cause)

    def _drop(self, worker: _Worker) -> None:
        _stop([worker])
        self._busy.remove(worker)

    def _grant_turn(self, now: float) -> None:
        waiting = [worker for worker in self._busy if worker.waiting_since]
        if waiting and now >= self._next_push:
            worker = min(waiting, key=lambda worker: worker.waiting_since or now)
            worker.started, worker.waiting_since = now - worker.seconds(now), None
            worker.send(True)
            self._next_push = now + self._limits.push_interval


def _stop(workers: Sequence[_Worker]) -> None:
    for worker in workers:
        worker.signal(kill=False)
    deadline = time.monotonic() + SECONDS_TO_CLEAN_UP
    try:
        for worker in workers:
            worker.process.join(max(0, deadline - time.monotonic()))
    finally:
        for worker in workers:
            worker.signal(kill=True)
            worker.process.join()
            worker.connection.close()
