"""Runs every configuration that was asked for, and makes one result of them."""

from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from codemods.engine.passes import Progress
from codemods.language.policies import Version
from codemods.verify import coverage, summary
from codemods.verify.cmake import CMake, StoppedError
from codemods.verify.configuration import Configuration, Flip
from codemods.verify.judging import Judge, Parts, Verdict
from codemods.verify.options import Options
from codemods.verify.policies import Crossing
from codemods.verify.renames import Renames, name_in
from codemods.verify.result import Outcome, Result
from codemods.verify.runner import Run, Runner

_T = TypeVar("_T")
_PROGRESS_SECONDS = 0.1
_FLOOR = "CMAKE_POLICY_VERSION_MINIMUM=3.5"


class Session:
    def __init__(
        self,
        runner: Runner,
        renames: Renames,
        parts: Parts | None,
        options: Options,
        progress: Progress,
        cmakes: Sequence[CMake],
    ) -> None:
        self._runner, self._renames, self._cmakes = runner, renames, cmakes
        self._options, self._progress = options, progress
        self._cmake_3 = max((c.version for c in cmakes if c.version < (4,)), default=())
        self._judge = Judge(runner, renames, options.accept_policies, parts, self._cmake_3)
        self._raised_to: Version = ()
        self._newest_compared: Version = ()
        self._read: set[str] = set()
        self._used_defines: set[str] = set()
        self._build_types: set[str] = set()
        self._lacks_interfaces = False
        self._ran: tuple[coverage.Lines, coverage.Lines] = set(), set()
        self._flips: dict[Configuration, dict[str, str]] = {}
        # A trial waits for its runs, so the two cannot share a pool.
        self._trials = ThreadPoolExecutor(runner.jobs)
        self._runs = ThreadPoolExecutor(runner.jobs)

    def verify(self) -> Result:
        cmakes = self._cmakes
        presets: list[str | None] = [*dict.fromkeys(self._options.presets)] or [None]
        defines = tuple(self._options.defines)
        plain = [Configuration(cmake, preset, defines) for cmake in cmakes for preset in presets]
        try:
            verdicts = self._gather([[configuration] for configuration in plain])
            if self._cmake_3 and self._raised_to > self._newest_compared:
                verdicts |= self._with_later_policies(verdicts)
            if self._options.flip_options:
                verdicts |= self._gather([trial for c in plain for trial in self._flipped(c)])
            return self._result(verdicts, max(cmakes, key=lambda cmake: cmake.version))
        finally:
            self._runner.stop.set()
            self._trials.shutdown(cancel_futures=True)
            self._runs.shutdown()

    def _with_later_policies(
        self, verdicts: dict[Configuration, Verdict]
    ) -> dict[Configuration, Verdict]:
        """CMake 4 is made to take the old tree, for the policies that no CMake 3 knows."""
        refused = [c for c, verdict in verdicts.items() if verdict.needs_cmake_3]
        found = self._gather([[c._replace(defines=(*c.defines, _FLOOR))] for c in refused])
        compared = (Outcome.IDENTICAL, Outcome.DIFFERENT)
        return {
            configuration._replace(defines=configuration.defines[:-1]): verdict
            for configuration, verdict in found.items()
            if verdict.result.outcome in compared
        }

    def _result(self, verdicts: dict[Configuration, Verdict], newest: CMake) -> Result:
        result = summary.combine(verdicts, self._notes())
        result = summary.with_culprits(result, self._judge.blame, self._runner.shown)
        named = {p for d in (*result.differences, *result.accepted) for p in d.policies}
        return result._replace(
            coverage=coverage.coverage_of(self._runner.sides, *self._ran),
            titles={policy: newest.title_of(policy) for policy in sorted(named)},
        )

    def _flipped(self, plain: Configuration) -> list[list[Configuration]]:
        """For each option, the configurations that share a run of the old tree."""
        trials = []
        for old, value in self._flips.get(plain, {}).items():
            new = self._renames.names[old]
            others = tuple(define for define in plain.defines if name_in(define) not in (old, new))
            names = [old, new] if self._renames.still_works(old, plain.preset) else [new]
            trials.append([plain._replace(defines=others, flip=Flip(old, value, n)) for n in names])
        return trials

    def _gather(self, trials: Sequence[list[Configuration]]) -> dict[Configuration, Verdict]:
        runner = self._runner
        runner.planned += sum(1 + len(trial) for trial in trials)
        futures = [self._trials.submit(self._try, trial) for trial in trials]
        while True:
            self._progress(runner.activity, runner.finished, runner.planned)
            done, waiting = wait(futures, _PROGRESS_SECONDS, FIRST_EXCEPTION)
            if any(future.exception() for future in done):
                runner.stop.set()
            if not waiting or runner.stop.is_set():
                return {key: value for found in _results(futures) for key, value in found.items()}

    def _try(self, trial: list[Configuration]) -> dict[Configuration, Verdict]:
        sides, renames = self._runner.sides, self._renames
        requests = [trial[0].for_before(sides.before, renames)]
        requests += [configuration.for_after(sides.after, renames) for configuration in trial]
        before, *afters = _results([self._runs.submit(self._runner.run, r) for r in requests])
        for run in (before, *afters):
            self._take_note(run)
        verdicts = {}
        for configuration, after in zip(trial, afters, strict=True):
            verdict = verdicts[configuration] = self._judge.judge(configuration, before, after)
            if before.snapshot and after.snapshot and not verdict.needs_cmake_3:
                self._newest_compared = max(self._newest_compared, configuration.cmake.version)
                if (crossing := Crossing.between(before, after)) and not crossing.is_lowered:
                    self._raised_to = max(self._raised_to, crossing.high[:2])
                self._ran[0].update(before.trace.lines)
                self._ran[1].update(after.trace.lines)
                if not configuration.flip:
                    self._flips[configuration] = renames.flipped(before.snapshot.cache)
        return verdicts

    def _take_note(self, run: Run) -> None:
        if run.snapshot:
            self._read |= run.snapshot.inputs
            self._used_defines |= set(map(name_in, run.request.defines)) - run.unused_defines
            self._build_types.update(run.snapshot.build_types)
            self._lacks_interfaces |= not run.snapshot.has_interfaces

    def _notes(self) -> list[str]:
        notes = []
        if self._read:
            sides = self._runner.sides
            unread = [name for name in sides.changed if self._runner.path(name) not in self._read]
            notes += summary.unread_note(unread)
            notes += summary.unused_note(self._options.defines, self._used_defines, self._renames)
            if len(self._build_types) == 1:
                notes += summary.build_type_note(min(self._build_types), sides.changed_lines)
        if self._raised_to > self._newest_compared:
            notes.append(summary.later_policies_note(self._newest_compared))
        if self._lacks_interfaces:
            notes.append(summary.NO_INTERFACES)
        if self._flips:
            booleans = {old for flips in self._flips.values() for old in flips}
            notes += summary.flip_notes(booleans, self._renames, self._options.flip_options)
        return notes


def _results(futures: Sequence[Future[_T]]) -> list[_T]:
    """Raises the error that stopped the others, if there is one."""
    errors = [error for future in futures if (error := future.exception())]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, StoppedError))
    return [future.result() for future in futures]
