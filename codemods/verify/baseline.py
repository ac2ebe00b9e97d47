"""The old tree in one configuration, which any number of other runs are compared with."""

import time
from typing import NamedTuple

from codemods.verify.comparing import Change, changes_between
from codemods.verify.facts import INTERFACE, Facts, Thing
from codemods.verify.interpreters import with_one_name
from codemods.verify.noise import without_noise
from codemods.verify.reading.snapshot import Snapshot
from codemods.verify.renames import Renames
from codemods.verify.result import CannotTellError
from codemods.verify.runner import Request, Run, Runner
from codemods.verify.side_effects import dropped_modules
from codemods.verify.trees.copy import A_FOLDER, Copy

_CLOCK_TICK_SECONDS = 1.0


class Comparison(NamedTuple):
    old: Facts
    new: Facts
    changes: list[Change]
    unstable: list[Thing]
    """The things that are partly set aside, as they change from run to run."""


class Baseline:
    """A change is reported only once it is clear that the other tree caused it.

    The old tree is run again in `copy`, where all the others run, which rules out hashes of paths.
    If its two runs disagree, a third shows which parts change by themselves.
    """

    def __init__(self, runner: Runner, before: Run, copy: Copy) -> None:
        self.before, self._runner, self._copy = before, runner, copy
        self._runs = [before]

    def run(self, request: Request) -> Run:
        self._runner.planned += 1
        return self._runner.run(request, self._copy)

    def compare(self, after: Run, renames: Renames) -> Comparison:
        while True:
            olds, new = facts_of(self._runs, after, renames, self._runner)
            old, unstable = olds[-1], list[Thing]()
            if len(olds) == 3:
                old, new, unstable = without_noise(olds[1], olds[2], olds[0], new)
            changes = changes_between(old, new, self._runner.shown)
            if not changes or len(olds) == 3 or olds[:1] == olds[1:]:
                return Comparison(old, new, changes, unstable)
            if len(olds) == 2:
                time.sleep(_CLOCK_TICK_SECONDS)
            again = self.run(self.before.request)
            if not again.snapshot:
                cause = f"the old tree configured once, but not again:\n{again.errors}"
                raise CannotTellError(cause)
            self._runs.append(again)


def facts_of(
    befores: list[Run], after: Run, renames: Renames, runner: Runner
) -> tuple[list[Facts], Facts]:
    """The facts of each run, with those that depend on the other side."""
    olds = [run.snapshot for run in befores if run.snapshot]
    new = after.snapshot
    assert new
    written = {name for snapshot in (*olds, new) for name in snapshot.written}
    used = olds[0].used_libraries | new.used_libraries
    defines = [*befores[0].request.defines, *after.request.defines]
    caches = [renames.cache_facts(old.cache, new.cache, defines) for old in olds]
    is_converted = "FindPythonInterp" in dropped_modules(befores[0], after)
    python = olds[0].cache.get("PYTHON_EXECUTABLE") if is_converted else None

    def whole(snapshot: Snapshot, run: Run, cache: Facts) -> Facts:
        tree = run.request.tree
        facts = {
            thing: aspects
            for thing, aspects in snapshot.facts.items()
            if not (thing.noun == INTERFACE and thing.name in used)
        }
        for name in written:
            untouched = A_FOLDER if name in tree.folders else None
            untouched = tree.files[name].read() if name in tree.files else untouched
            if (data := snapshot.written.get(name, untouched)) is not None:
                facts |= snapshot.reader.facts(runner.path(name), data)
        facts |= cache
        return with_one_name(facts, python.value) if python else facts

    old_facts = []
    for old, (old_cache, _) in zip(olds, caches, strict=True):
        old_facts.append(renames.old_names.in_old_tree(whole(old, befores[0], old_cache)))
    _, new_cache = caches[0]
    return old_facts, renames.old_names.in_new_tree(whole(new, after, new_cache))
