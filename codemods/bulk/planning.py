"""Runs the rules in a clone that is not trusted."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from codemods.bulk.failure import RepositoryError
from codemods.engine.plan import Plan
from codemods.engine.running import run
from codemods.engine.settings_file import find_settings_file, read_toml, settings_from
from codemods.project.discovery import JOURNAL_NAME
from codemods.rules.base import Finding, Rule

_LINK, _SUBMODULE = "120000", "160000"


class Step(NamedTuple):
    """What one rule changes, on top of the rules before it."""

    rule: type[Rule]
    fixes: list[Finding]
    files: dict[str, bytes | None]


def plan_clone(
    root: Path,
    subdirectory: str,
    modes: Mapping[str, str],
    overrides: Mapping[str, Any],
    rules: Sequence[type[Rule]],
) -> tuple[Plan, list[Step]]:
    """The plan, with `root` as its base, and its changes by rule."""
    with _contained(root, modes), chdir(root):
        folder = root / subdirectory
        if not folder.is_dir() or not _is_inside(folder, root):
            raise RepositoryError(f"the repository has no folder {subdirectory}")
        if settings_file := find_settings_file(folder):
            _refuse_outside_map(settings_file, root)
        plan = run(folder, settings_from(settings_file, overrides), rules=rules)
        for change in plan.changes:
            _refuse_outside_change(change.path, root, modes)
        return plan, _steps(plan, rules, root)


def _is_inside(path: Path, root: Path) -> bool:
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and ".git" not in map(str.lower, real.relative_to(root).parts)


@contextmanager
def _contained(root: Path, modes: Mapping[str, str]) -> Iterator[None]:
    """For a while, links out of the clone lead nowhere, and a committed journal is gone."""
    links = [root / name for name, mode in modes.items() if mode == _LINK]
    escapes = [link for link in links if link.is_symlink() and not _is_inside(link, root)]
    journals = [root / name for name in modes if name.rpartition("/")[2] == JOURNAL_NAME]
    with ExitStack() as restore:
        for link in escapes:
            restore.callback(_relink, link, os.readlink(link))
            _relink(link, ".cmake-codemod-nowhere")
        for journal in journals:
            hidden = journal.replace(journal.with_name(f"{JOURNAL_NAME}-committed"))
            restore.callback(hidden.replace, journal)
        yield


def _relink(link: Path, target: str) -> None:
    link.unlink(missing_ok=True)
    link.symlink_to(target)


def _refuse_outside_map(settings_file: Path, root: Path) -> None:
    name = read_toml(settings_file).get("rename-map")
    if isinstance(name, str):
        # On Windows, merely resolving a network path would contact its host.
        is_absolute = os.path.isabs(name) or os.path.splitdrive(name)[0]
        if is_absolute or "\0" in name or not _is_inside(settings_file.parent / name, root):
            raise RepositoryError(f"{settings_file}: rename-map is outside the repository")


def _refuse_outside_change(path: Path, root: Path, modes: Mapping[str, str]) -> None:
    if not path.is_relative_to(root) or not _is_inside(path, root):
        raise RepositoryError(f"a rule would change {path}, which is outside the repository")
    name = PurePosixPath(path.relative_to(root).as_posix())
    if any(modes.get(str(part)) in (_LINK, _SUBMODULE) for part in (name, *name.parents)):
        raise RepositoryError(f"a rule would change {name}, which is in a link or a submodule")


def _steps(plan: Plan, rules: Sequence[type[Rule]], root: Path) -> list[Step]:
    all_fixes = plan.fixes
    steps = []
    done: set[str] = set()
    original: dict[Path, bytes | None] = {}
    current: dict[Path, bytes | None] = {}
    for rule in rules:
        if not (own := [fix for fix in all_fixes if fix.rule == rule.name]):
            continue
        done.add(rule.name)
        so_far = [fix for fix in all_fixes if fix.rule in done]
        changes = plan.changes if len(so_far) == len(all_fixes) else plan.compose(so_far)
        original |= {change.path: change.before for change in changes}
        wanted = original | {change.path: change.after for change in changes}
        files = {
            path.relative_to(root).as_posix(): content
            for path, content in wanted.items()
            if content != current.get(path, original[path])
        }
        current = wanted
        if files:
            steps.append(Step(rule, own, files))
    return steps
