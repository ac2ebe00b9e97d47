"""Decides the outcome of one configuration from a run of each tree."""

import time
from collections.abc import Sequence

from codemods.verify.comparing import compare
from codemods.verify.facts import INTERFACE, Facts
from codemods.verify.noise import without_noise
from codemods.verify.reading.snapshot import Snapshot
from codemods.verify.renames import Renames
from codemods.verify.result import CannotTellError, Outcome, Result
from codemods.verify.runner import Run, Runner
from codemods.verify.trees.copy import A_FOLDER
from codemods.verify.trees.tree import Tree

_CLOCK_TICK_SECONDS = 1.0


class Judge:
    def __init__(self, runner: Runner, renames: Renames) -> None:
        self._runner, self._renames = runner, renames
        self.extra_runs = 0

    def judge(self, before: Run, after: Run) -> Result:
        if not before.snapshot and not after.snapshot:
            cause = f"neither tree configures. CMake said of the old one:\n{before.errors}"
            if after.errors != before.errors:
                cause += f"\nAnd of the new one:\n{after.errors}"
            return Result(Outcome.UNKNOWN, cause=cause)
        if not after.snapshot:
            return Result(Outcome.BROKEN, cause=f"the new tree does not configure:\n{after.errors}")
        if not before.snapshot:
            cause = f"the old tree does not configure:\n{before.errors}"
            return Result(Outcome.REPAIRED, cause=cause)
        return self._compare(before, after)

    def _compare(self, before: Run, after: Run) -> Result:
        """A difference is reported only once it is clear that the change caused it.

        The old tree is run again in the new one's folder, which rules out hashes of paths. If its
        two runs disagree, a third shows which parts change by themselves.
        """
        show = self._runner.shown
        (first,), new = self._facts([before], after)
        differences = compare(first, new, show)
        if not differences:
            return Result(Outcome.IDENTICAL)
        runs = [before, self._again(before, after)]
        (first, control), new = self._facts(runs, after)
        differences = compare(control, new, show)
        notes: tuple[str, ...] = ()
        if differences and first != control:
            time.sleep(_CLOCK_TICK_SECONDS)
            runs.append(self._again(before, after))
            (first, control, repeat), new = self._facts(runs, after)
            control, new, unstable = without_noise(control, repeat, first, new)
            differences = compare(control, new, show)
            notes = tuple(
                f"Not compared, as it changes from run to run: part of {t.noun} {show(t.name)}."
                for t in unstable
                if not t.noun.endswith(" step")
            )
        outcome = Outcome.DIFFERENT if differences else Outcome.IDENTICAL
        return Result(outcome, tuple(differences), notes=notes)

    def _again(self, before: Run, after: Run) -> Run:
        self.extra_runs += 1
        run = self._runner.run(before.request, after.copy)
        if not run.snapshot:
            raise CannotTellError(f"the old tree configured once, but not again:\n{run.errors}")
        return run

    def _facts(self, befores: Sequence[Run], after: Run) -> tuple[list[Facts], Facts]:
        """The facts of each run, with those that depend on the other side."""
        olds = [run.snapshot for run in befores if run.snapshot]
        new = after.snapshot
        assert new
        written = {name for snapshot in (*olds, new) for name in snapshot.written}
        used = olds[0].used_libraries | new.used_libraries
        defines = [*befores[0].request.defines, *after.request.defines]
        caches = [self._renames.cache_facts(old.cache, new.cache, defines) for old in olds]

        def whole(snapshot: Snapshot, tree: Tree, cache: Facts) -> Facts:
            facts = {
                thing: aspects
                for thing, aspects in snapshot.facts.items()
                if not (thing.noun == INTERFACE and thing.name in used)
            }
            for name in written:
                untouched = A_FOLDER if name in tree.folders else None
                untouched = tree.files[name].read() if name in tree.files else untouched
                if (data := snapshot.written.get(name, untouched)) is not None:
                    facts |= snapshot.reader.facts(self._runner.path(name), data)
            return facts | cache

        sides = self._runner.sides
        return (
            [whole(old, sides.before, cache[0]) for old, cache in zip(olds, caches, strict=True)],
            whole(new, sides.after, caches[0][1]),
        )
