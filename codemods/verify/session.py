"""Runs every configuration that was asked for, and makes one result of them."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from codemods.engine.running import Progress
from codemods.verify import summary
from codemods.verify.cmake import CMake, StoppedError
from codemods.verify.judging import Judge
from codemods.verify.options import Options
from codemods.verify.renames import Renames, name_in
from codemods.verify.result import Difference, Outcome, Result
from codemods.verify.runner import Request, Run, Runner

_T = TypeVar("_T")
_PROGRESS_SECONDS = 0.1


class Session:
    def __init__(
        self, runner: Runner, cmake: CMake, renames: Renames, options: Options, progress: Progress
    ) -> None:
        self._runner, self._cmake, self._renames = runner, cmake, renames
        self._options, self._progress = options, progress
        self._judge = Judge(runner, renames)
        self._planned = 0
        self._read: set[str] = set()
        self._used_defines: set[str] = set()
        self._build_types: set[str] = set()
        self._flips: dict[str | None, dict[str, str]] = {}
        # A trial waits for its runs, so the two cannot share a pool.
        self._trials = ThreadPoolExecutor(runner.jobs)
        self._runs = ThreadPoolExecutor(runner.jobs)

    def verify(self) -> Result:
        presets: list[str | None] = [*dict.fromkeys(self._options.presets)] or [None]
        try:
            self._planned = 2 * len(presets)
            self._gather([self._runner.detect_compilers])
            results = self._gather([partial(self._plain_trial, preset) for preset in presets])
            flips = [(p, *flip) for p in presets for flip in self._flips.get(p, {}).items()]
            if self._options.flip_options:
                self._planned += sum(2 + self._renames.still_works(old, p) for p, old, _ in flips)
                results += self._gather([partial(self._flip_trial, *flip) for flip in flips])
        finally:
            self._cmake.stop.set()
            self._trials.shutdown(cancel_futures=True)
            self._runs.shutdown()
        notes = []
        if self._read:
            sides = self._runner.sides
            unread = [name for name in sides.changed if self._runner.path(name) not in self._read]
            notes += summary.unread_note(unread)
            notes += summary.unused_note(self._options.defines, self._used_defines, self._renames)
            if len(self._build_types) == 1:
                notes += summary.build_type_note(min(self._build_types), sides.changed_lines())
        if self._flips:
            booleans = {old for _, old, _ in flips}
            notes += summary.flip_notes(booleans, self._renames, self._options.flip_options)
        return summary.combine([item for trial in results for item in trial], notes)

    def _gather(self, jobs: Sequence[Callable[[], _T]]) -> list[_T]:
        futures = [self._trials.submit(job) for job in jobs]
        while True:
            what = "Copying the sources" if self._runner.is_copying else "Configuring"
            self._progress(what, self._runner.finished, self._planned + self._judge.extra_runs)
            done, waiting = wait(futures, _PROGRESS_SECONDS, FIRST_EXCEPTION)
            if any(future.exception() for future in done):
                self._cmake.stop.set()
            if not waiting or self._cmake.stop.is_set():
                return _results(futures)

    def _run_all(self, requests: Sequence[Request]) -> list[Run]:
        runs = _results([self._runs.submit(self._runner.run, request) for request in requests])
        for run in runs:
            if run.snapshot:
                self._read |= run.snapshot.inputs
                self._used_defines |= set(map(name_in, run.request.defines)) - run.unused_defines
                self._build_types.update(run.snapshot.build_types)
        return runs

    def _plain_trial(self, preset: str | None) -> list[tuple[str, Result]]:
        sides, defines = self._runner.sides, self._options.defines
        before, after = self._run_all(
            [
                Request(sides.before, preset, self._renames.for_before(defines)),
                Request(sides.after, preset, self._renames.for_after(defines, preset)),
            ]
        )
        if before.snapshot and after.snapshot:
            self._flips[preset] = self._renames.flipped(before.snapshot.cache)
        return [(_label(preset), self._judge.judge(before, after))]

    def _flip_trial(self, preset: str | None, old: str, value: str) -> list[tuple[str, Result]]:
        sides, renames = self._runner.sides, self._renames
        new = renames.names[old]
        others = [define for define in self._options.defines if name_in(define) not in (old, new)]
        names = [old, new] if renames.still_works(old, preset) else [new]
        flips = [f"{name}={value}" for name in names]
        before, *afters = self._run_all(
            [
                Request(sides.before, preset, [*renames.for_before(others), f"{old}={value}"]),
                *(
                    Request(sides.after, preset, [*renames.for_after(others, preset), flip])
                    for flip in flips
                ),
            ]
        )
        return [
            (label := _label(preset, flip), _as_flip(label, self._judge.judge(before, after)))
            for flip, after in zip(flips, afters, strict=True)
        ]


def _results(futures: Sequence[Future[_T]]) -> list[_T]:
    """Raises the error that stopped the others, if there is one."""
    errors = [error for future in futures if (error := future.exception())]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, StoppedError))
    return [future.result() for future in futures]


def _label(preset: str | None, flip: str = "") -> str:
    return " ".join([*([f"--preset {preset}"] if preset else []), *([f"-D{flip}"] if flip else [])])


def _as_flip(label: str, result: Result) -> Result:
    if result.outcome is Outcome.REPAIRED:
        # The usual reason is that the option no longer reaches the code that failed.
        said = " ".join((result.cause or "").split("\n", 1)[-1].split())[:200]
        message = f"the new tree configures where the old one stops: {said}"
        return Result(Outcome.DIFFERENT, (Difference("configure", message),))
    if result.outcome is Outcome.UNKNOWN:
        note = f"Not compared: neither tree configures with {label}."
        return Result(Outcome.UNKNOWN, notes=(note,))
    return result
