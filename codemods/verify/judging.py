"""Decides the outcome of one configuration from a run of each tree, and explains it."""

import re
from collections.abc import Callable, Sequence
from threading import Lock
from typing import NamedTuple

from codemods.language.policies import Version, introduced_in
from codemods.rules.findings import Finding
from codemods.sequences import first_few
from codemods.verify import blame, policies, side_effects
from codemods.verify.baseline import Baseline
from codemods.verify.comparing import Change, differences_of
from codemods.verify.configuration import Configuration
from codemods.verify.renames import Renames
from codemods.verify.result import Difference, Outcome, Result
from codemods.verify.runner import Run, Runner
from codemods.verify.trees.tree import Tree

_OLDEST_FOR_CMAKE_4 = (3, 5)
_REFUSED_BY_CMAKE_4 = re.compile(
    r"Compatibility with CMake < 3\.5 has been removed|may not be set to OLD behavior"
    r"|No cmake_minimum_required command"
)
_TOO_OLD = re.compile(
    r"CMake (\d[\d.]*?)(?:\.\.+[\d.]+)? or higher is required\. You are running"
    r'|policy version of CMake to "([\d.]+)" which is greater than this version'
)
_GET_CMAKE_3 = "Add a CMake 3 with --cmake; `pip install 'cmake<4'` provides one."


class Parts(NamedTuple):
    """The changes that make the new tree."""

    fixes: Sequence[Finding]
    apply: Callable[[Sequence[Finding]], tuple[Tree, Renames]]


class Verdict(NamedTuple):
    result: Result
    needs_cmake_3: bool = False
    """Nothing is wrong with the new tree, but this CMake cannot tell what the old one meant."""


class _Sorted(NamedTuple):
    counted: list[Change]
    accepted: list[Change]
    harmless: dict[str, list[Change]]
    """Side effects, by the start of their note."""


class Judge:
    def __init__(
        self,
        runner: Runner,
        renames: Renames,
        accepted: Sequence[str],
        parts: Parts | None,
        cmake_3: Version,
    ) -> None:
        """`cmake_3` is the version of the newest one that takes part, and may be empty."""
        self._cmake_3 = cmake_3
        self._runner, self._renames, self._accepted, self._parts = runner, renames, accepted, parts
        self.blame = blame.Blame(parts.fixes if parts else ())
        self._known_policies: dict[Change, policies.Policies] = {}
        self._explaining = Lock()

    def judge(self, configuration: Configuration, before: Run, after: Run) -> Verdict:
        if not before.snapshot:
            return _without_old_tree(configuration, before, after, bool(self._cmake_3))
        if needed := _newer_cmake_needed(after):
            cause = (
                f"nothing was compared, as the new tree needs CMake {needed} and this is "
                f"{configuration.cmake}.\nName one that is new enough with --cmake, in its place."
            )
            return Verdict(Result(Outcome.UNKNOWN, cause=cause))
        baseline = Baseline(self._runner, before, after.copy)
        search = policies.PolicySearch(
            self._runner, baseline, self._renames, self._accepted, self._known_policies
        )
        if not after.snapshot:
            with self._explaining:
                self._blamed([blame.FAILURE], configuration, baseline, search)
            cause = f"the new tree does not configure:\n{after.errors}"
            return Verdict(Result(Outcome.BROKEN, cause=cause))
        old, new, changes, unstable = baseline.compare(after, self._renames)
        versions = policies.VersionChange.between(before, after)
        is_blind = (
            versions and versions.low < _OLDEST_FOR_CMAKE_4 and configuration.cmake.version >= (4,)
        )
        with self._explaining:
            changes = search.traced(after, changes)
            if is_blind and self._cmake_3:
                # Here an edit that keeps an old policy's effect would seem to change the build.
                changes = [c for c in changes if any(map(self._is_beyond_cmake_3, c.policies))]
            counted, accepted, harmless = self._sort(changes, before, after)
            counted = self._blamed(counted, configuration, baseline, search)
        show = self._runner.shown

        def worded(some: list[Change]) -> tuple[Difference, ...]:
            return tuple(differences_of(some, old, new, show))

        notes = [
            f"Not compared, as it changes from run to run: part of {t.noun} {show(t.name)}."
            for t in unstable
            if not t.noun.endswith(" step")
        ]
        for start, some in harmless.items():
            said = first_few([difference.text for difference in worded(some)], 1)
            notes.append(f"{start}: {said}.")
        if search.was_cut_short:
            notes.append(f"The search for policies stopped after {policies.MOST_RUNS} runs.")
        adds_to_cmake_3 = versions and self._cmake_3 and versions.high[:2] > self._cmake_3
        if is_blind and not (counted or adds_to_cmake_3):
            return _needing_cmake_3(configuration, "only with the policies of 3.5")
        outcome = Outcome.DIFFERENT if counted else Outcome.IDENTICAL
        result = Result(outcome, worded(counted), notes=tuple(notes), accepted=worded(accepted))
        return Verdict(result)

    def _is_beyond_cmake_3(self, policy: str) -> bool:
        return introduced_in(policy) > self._cmake_3

    def _sort(self, changes: list[Change], before: Run, after: Run) -> _Sorted:
        dropped = side_effects.dropped_modules(before, after)
        kinds = _Sorted([], [], {})
        for change in changes:
            if origin := side_effects.origin(change, dropped, self._accepted):
                note = f"No product of the build changes {origin}"
                kinds.harmless.setdefault(note, []).append(change)
            elif side_effects.quotes_the_minimum(change, self._runner.sides.minimums):
                note = "What quotes CMAKE_MINIMUM_REQUIRED_VERSION follows it"
                kinds.harmless.setdefault(note, []).append(change)
            elif change.policies and set(change.policies) <= set(self._accepted):
                kinds.accepted.append(change)
            else:
                kinds.counted.append(change)
        return kinds

    def _blamed(
        self,
        changes: list[Change],
        configuration: Configuration,
        baseline: Baseline,
        search: policies.PolicySearch,
    ) -> list[Change]:
        if not (parts := self._parts):
            return changes
        # Every part of the plan takes the old names.
        defines = self._renames.for_before(configuration.defines)

        def observe(fixes: Sequence[Finding]) -> list[Change]:
            self._runner.activity = "Looking for the change to blame"
            tree, renames = parts.apply(fixes)
            run = baseline.run(configuration._replace(defines=defines).for_after(tree, renames))
            if not run.snapshot:
                return [blame.FAILURE]
            found = search.traced(run, baseline.compare(run, renames).changes)
            return self._sort(found, baseline.before, run).counted

        return self.blame.blamed(changes, observe)


def _newer_cmake_needed(run: Run) -> str | None:
    found = _TOO_OLD.search(" ".join(run.errors.split()))
    return found and (found[1] or found[2])


def _without_old_tree(
    configuration: Configuration, before: Run, after: Run, has_cmake_3: bool
) -> Verdict:
    said = " ".join(before.errors.split())
    is_refused = configuration.cmake.version >= (4,) and _REFUSED_BY_CMAKE_4.search(said)
    if not after.snapshot:
        if configuration.is_for_renames:
            note = f"Not compared: neither tree configures with {configuration.arguments}."
            return Verdict(Result(Outcome.UNKNOWN, notes=(note,)))
        cause = f"neither tree configures. CMake said of the old one:\n{before.errors}"
        if after.errors != before.errors:
            cause += f"\nAnd of the new one:\n{after.errors}"
        if is_refused and not has_cmake_3:
            cause += f"\n{_GET_CMAKE_3}"
        return Verdict(Result(Outcome.UNKNOWN, cause=cause))
    if is_refused:
        return _needing_cmake_3(configuration, "only once it is upgraded")
    if configuration.is_for_renames:
        # The usual reason is that the option no longer reaches the code that failed.
        message = f"the new tree configures where the old one stops: {said[:200]}"
        return Verdict(Result(Outcome.DIFFERENT, (Difference("configure", message),)))
    cause = f"the old tree does not configure:\n{before.errors}"
    return Verdict(Result(Outcome.REPAIRED, cause=cause))


def _needing_cmake_3(configuration: Configuration, how: str) -> Verdict:
    cause = f"nothing was compared, as {configuration.cmake} configures the project {how}."
    return Verdict(Result(Outcome.UNKNOWN, cause=f"{cause}\n{_GET_CMAKE_3}"), needs_cmake_3=True)
