"""The ways to name the two trees: a plan, two folders, or a folder and a revision."""

import errno
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path
from threading import Event

from codemods.engine.passes import Progress
from codemods.engine.plan import FileChange, Plan
from codemods.engine.rename_maps import ByKind
from codemods.engine.running import StrPath
from codemods.project.discovery import top_of
from codemods.project.ignoring import repository_of
from codemods.rules.findings import Finding
from codemods.verify.cmake import CMake
from codemods.verify.generators import refuse_unreadable
from codemods.verify.judging import Parts
from codemods.verify.options import Options
from codemods.verify.renames import Renames
from codemods.verify.result import CannotTellError, Outcome, Result
from codemods.verify.runner import Runner
from codemods.verify.session import Session
from codemods.verify.sides import Sides
from codemods.verify.trees import tripwires
from codemods.verify.trees.git import files_at
from codemods.verify.trees.scratch import can_link_in, scratch_folder
from codemods.verify.trees.shortcuts import Shortcut, ShortcutNoticedError
from codemods.verify.trees.tree import CopyPlace, File, Tree

_TOP_LISTFILE = "CMakeLists.txt"


def verify_plan(
    plan: Plan, options: Options, progress: Progress | None = None, *, blames: bool = True
) -> Result:
    """Compare the tree on disk with the tree as `plan` would leave it. Nothing is written.

    Several threads or processes may call this at once. `progress` is called from the calling
    thread several times a second; an exception that it raises stops CMake and cleans up.
    Whatever keeps it from telling is a result with the outcome `unknown`, not an exception.
    Without `blames`, no runs are spent on finding the change that makes a difference.
    """
    if not plan.changes:
        return Result(Outcome.IDENTICAL, notes=("Nothing changes, so CMake was not run.",))

    def sides(place: CopyPlace) -> Sides:
        if len({change.path.anchor for change in plan.changes}) > 1:
            raise CannotTellError("the changes lie on several drives; verify one drive at a time")
        source = _source_of(plan.base, options, [change.path for change in plan.changes])
        tree = _tree(source, _monorepo(source, options), options, place)
        before = tree.with_overlay(_overlay(tree, plan.changes, is_new=False))
        after = _overlay(tree, plan.changes, is_new=True)
        doubts = [doubt for fix in plan.fixes for doubt in fix.doubts]
        return Sides(before, tree.with_overlay(after), after.keys(), doubts)

    announced = {policy for fix in plan.fixes for policy in fix.fix.expected}
    expected = announced.difference(options.accept_policies)
    options = options._replace(accept_policies=[*options.accept_policies, *expected])
    fixed = [f"{option.name}={option.value}" for option in plan.removed_options]
    options = options._replace(defines=[*options.defines, *fixed])
    result = _verify(sides, plan.renames_by_kind, options, progress, plan, blames=blames)
    seen = {policy for difference in result.accepted for policy in difference.policies}
    return result._replace(expected=tuple(sorted(expected & seen)))


def _overlay(tree: Tree, changes: Sequence[FileChange], *, is_new: bool) -> dict[str, File | None]:
    files: dict[str, File | None] = {}
    for change in changes:
        data = change.after if is_new else change.before
        files[tree.name_of(change.path)] = None if data is None else File(str(change.path), data)
    return files


def _parts(plan: Plan, before: Tree) -> Parts:
    def apply(fixes: Sequence[Finding]) -> tuple[Tree, Renames]:
        part = plan.select(fixes)
        tree = before.with_overlay(_overlay(before, part.changes, is_new=True))
        return tree, Renames(
            before, tree, part.renames_by_kind, part.removed_options, is_by_hand=False
        )

    return Parts(plan.fixes, apply)


def verify_trees(
    before: StrPath,
    after: StrPath,
    options: Options,
    progress: Progress | None = None,
    *,
    renames: Mapping[str, str] | None = None,
    symbols: ByKind | None = None,
) -> Result:
    """Compare two source folders, as `verify_plan` does.

    `renames` maps old to new options, and `symbols` does so under "variable" and "target".
    """

    def tree(folder: StrPath, place: CopyPlace) -> Tree:
        root = Path(os.path.realpath(folder))
        source = Path(os.path.realpath(root / (options.source_dir or "")))
        if options.source_dir and options.source_dir.is_absolute():
            raise CannotTellError("--source-dir must be relative, as it applies to both trees")
        return _tree(source, root, options, place)

    def sides(place: CopyPlace) -> Sides:
        roots = (Path(os.path.realpath(Path(f, options.source_dir or ""))) for f in (before, after))
        steps = (step for root in roots for step in enumerate(reversed(root.parts), 1))
        place = place._replace(reserved=frozenset("../" * up + name for up, name in steps))
        return Sides(tree(before, place), tree(after, place))

    return _verify(sides, {"option": renames or {}, **(symbols or {})}, options, progress)


def verify_revision(
    folder: StrPath,
    revision: str,
    options: Options,
    progress: Progress | None = None,
    *,
    renames: Mapping[str, str] | None = None,
    symbols: ByKind | None = None,
) -> Result:
    """Compare a git revision with the working tree at `folder`, as `verify_trees` does."""

    def sides(place: CopyPlace) -> Sides:
        source = _source_of(Path(os.path.realpath(folder)), options, [])
        if not (repository := repository_of(source)):
            raise CannotTellError(f"{source} is not in a git repository")
        old = files_at(repository, revision, place.folder)
        after = _tree(source, _monorepo(source, options), options, place)
        before = after.with_overlay({after.name_of(path): file for path, file in old.items()})
        if _TOP_LISTFILE not in before.files:
            raise CannotTellError(f"'{revision}' has no {source / _TOP_LISTFILE}")
        return Sides(before, after)

    return _verify(sides, {"option": renames or {}, **(symbols or {})}, options, progress)


def _source_of(base: Path, options: Options, changed: list[Path]) -> Path:
    """The folder to configure. A given one is looked for from `base` up to its repository."""
    if options.source_dir:
        top = repository_of(base) or top_of(base)
        starts = [base, *(folder for folder in base.parents if folder.is_relative_to(top))]
        folders = [Path(os.path.realpath(start / options.source_dir)) for start in starts]
        return next((f for f in folders if (f / _TOP_LISTFILE).is_file()), folders[0])
    if ((top := top_of(base)) / _TOP_LISTFILE).is_file():
        return top
    tops = {top_of(next(f for f in path.parents if f.is_dir())) for path in changed}
    projects = [folder for folder in tops if (folder / _TOP_LISTFILE).is_file()]
    outermost = [folder for folder in projects if set(projects).isdisjoint(folder.parents)]
    return outermost[0] if len(outermost) == 1 else base


def _monorepo(source: Path, options: Options) -> Path:
    return (options.source_dir and repository_of(source)) or source


def _tree(source: Path, around: Path, options: Options, place: CopyPlace) -> Tree:
    if not (source / _TOP_LISTFILE).is_file():
        raise CannotTellError(
            f"{source} has no {_TOP_LISTFILE}; name the folder to configure with --source-dir"
        )
    return Tree(source, around, options.defines, place)


def _verify(
    find_sides: Callable[[CopyPlace], Sides],
    renames: ByKind,
    options: Options,
    progress: Progress | None,
    plan: Plan | None = None,
    *,
    blames: bool = False,
) -> Result:
    report = progress or (lambda *_: None)

    def attempt(shortcuts: set[Shortcut]) -> Result:
        with scratch_folder() as scratch:
            stop = Event()
            cmakes = [CMake(name, options, scratch, stop) for name in options.cmakes]
            report("Listing the sources", 0, 0)
            has_tripwires = Shortcut.TRIPWIRES in shortcuts and tripwires.work_in(scratch)
            sides = find_sides(CopyPlace(scratch, has_tripwires, can_link_in(scratch)))
            for cmake, tree in product(cmakes, (sides.before, sides.after)):
                refuse_unreadable(cmake, tree, options)
            runner = Runner(
                sides, options, scratch, stop, with_stand_ins=Shortcut.STAND_INS in shortcuts
            )
            removed = plan.removed_options if plan else []
            known = Renames(sides.before, sides.after, renames, removed, is_by_hand=not plan)
            parts = _parts(plan, sides.before) if plan and plan.fixes and blames else None
            result = Session(runner, known, parts, options, report, cmakes).verify()
            return result._replace(base=plan.base if plan else sides.after.root)

    try:
        shortcuts = set(Shortcut)
        while True:
            try:
                return attempt(shortcuts)
            except ShortcutNoticedError as error:
                shortcuts.remove(error.shortcut)
    except CannotTellError as error:
        return Result(Outcome.UNKNOWN, cause=str(error))
    except UnicodeEncodeError as error:
        cause = f"this locale cannot name the file {error.object}; set PYTHONUTF8=1"
        return Result(Outcome.UNKNOWN, cause=cause)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = f"the disk that holds {tempfile.gettempdir()} is full; make room, or set TMPDIR"
            return Result(Outcome.UNKNOWN, cause=cause)
        where = f"{error.filename}: " if error.filename else ""
        return Result(Outcome.UNKNOWN, cause=f"{where}{error.strerror or error}")
