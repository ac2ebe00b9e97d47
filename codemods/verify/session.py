"""Runs every configuration that was asked for, and makes one result of them."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from codemods.engine.passes import Progress
from codemods.language.policies import Version
from codemods.verify import coverage, summary
from codemods.verify.cmake import CMake, StoppedError
from codemods.verify.configuration import Configuration
from codemods.verify.flips import Flip, flips_for, grouped
from codemods.verify.judging import Judge, Parts, Verdict
from codemods.verify.options import Options
from codemods.verify.policies import VersionChange
from codemods.verify.renames import Renames, name_in
from codemods.verify.result import Outcome, Result
from codemods.verify.runner import Request, Run, Runner

_T = TypeVar("_T")
_PROGRESS_SECONDS = 0.1
_MOST_HALVINGS = 16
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
        self._ran_before: dict[Version, coverage.Lines] = defaultdict(set)
        """By the CMake that ran them."""
        self._ran_after: coverage.Lines = set()
        self._flips: dict[Configuration, list[Flip]] = {}
        """For each plain configuration that was compared."""
        self._untried: set[str] = set()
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
            if self._renames.made:
                verdicts |= self._with_renames(verdicts)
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
        sides = self._runner.sides
        ran_before = {line for lines in self._ran_before.values() for line in lines}
        untried = coverage.untried_doubts(sides, self._ran_before)
        doubt_notes = summary.untried_notes(untried, sides.before.name_of) if ran_before else []
        return result._replace(
            notes=(*doubt_notes, *result.notes),
            untried=untried,
            coverage=coverage.coverage_of(sides, ran_before, self._ran_after),
            titles={policy: newest.title_of(policy) for policy in sorted(named)},
        )

    def _with_renames(self, plain: dict[Configuration, Verdict]) -> dict[Configuration, Verdict]:
        """A missed use or a lost alias may show only at another value, or the second time."""
        singly = self._options.flip_options
        repeats, groups = [], []
        for configuration, verdict in plain.items():
            # Where the builds differ already, more runs would mostly say the same again.
            if configuration in self._flips and (singly or verdict.result.passed):
                repeats.append([configuration._replace(is_repeated=True)])
                flips = self._flips[configuration]
                for together in [(flip,) for flip in flips] if singly else grouped(flips):
                    groups.append(configuration._replace(flips=together))
        verdicts = self._gather([*repeats, *map(_by_each_name, groups)])
        halvings_left = _MOST_HALVINGS
        while refused := [group for group in groups if group not in verdicts]:
            groups = []
            for group in refused[:halvings_left]:
                middle = len(group.flips) // 2
                groups.append(group._replace(flips=group.flips[:middle]))
                groups.append(group._replace(flips=group.flips[middle:]))
            for group in refused[halvings_left:]:
                self._untried.update(flip.old for flip in group.flips)
            halvings_left -= len(groups) // 2
            verdicts |= self._gather(list(map(_by_each_name, groups)))
        # An alias must also keep the value once the old name is no longer given.
        passed = [c for c, verdict in verdicts.items() if c.by_old_names and verdict.result.passed]
        return verdicts | self._gather([[c._replace(is_repeated=True)] for c in passed])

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
        """Several flips that the old tree refuses get no verdict."""
        sides, renames = self._runner.sides, self._renames
        requests = [trial[0].for_before(sides.before, renames)]
        requests += [configuration.for_after(sides.after, renames) for configuration in trial]
        if len(trial[0].flips) > 1:
            # Many a project refuses some of these values, and the new tree need not confirm it.
            (before,) = self._run(requests[:1])
            if not before.snapshot:
                self._runner.planned -= len(trial)
                return {}
            afters = self._run(requests[1:])
        else:
            before, *afters = self._run(requests)
        for run in (before, *afters):
            self._take_note(run)
        verdicts = {}
        for configuration, after in zip(trial, afters, strict=True):
            verdict = verdicts[configuration] = self._judge.judge(configuration, before, after)
            if before.snapshot and after.snapshot and not verdict.needs_cmake_3:
                self._newest_compared = max(self._newest_compared, configuration.cmake.version)
                if (versions := VersionChange.between(before, after)) and not versions.is_lowered:
                    self._raised_to = max(self._raised_to, versions.high[:2])
                self._ran_before[configuration.cmake.version].update(before.trace.lines)
                self._ran_after.update(after.trace.lines)
                if not configuration.is_for_renames:
                    cache, preset = before.snapshot.cache, configuration.preset
                    self._flips[configuration] = flips_for(renames, cache, preset)
        return verdicts

    def _run(self, requests: list[Request]) -> list[Run]:
        return _results([self._runs.submit(self._runner.run, request) for request in requests])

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
            flipped = {flip.old for flips in self._flips.values() for flip in flips}
            notes += summary.flip_notes(flipped, self._untried, self._renames)
            if self._options.flip_options and not self._renames.names:
                notes.append("No option is known to be renamed, so none was flipped.")
        return notes


def _by_each_name(flipped: Configuration) -> list[Configuration]:
    """The configurations that share a run of the old tree."""
    if any(flip.has_alias for flip in flipped.flips):
        return [flipped._replace(by_old_names=True), flipped]
    return [flipped]


def _results(futures: Sequence[Future[_T]]) -> list[_T]:
    """Raises the error that stopped the others, if there is one."""
    errors = [error for future in futures if (error := future.exception())]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, StoppedError))
    return [future.result() for future in futures]
