"""Runs the rules in a clone that is not trusted."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from codemods.bulk.failure import RepositoryError
from codemods.engine.plan import Plan
from codemods.engine.running import run
from codemods.engine.settings_file import SettingsFile, find_settings_file, read_settings_file
from codemods.project.discovery import JOURNAL_NAME
from codemods.rules.base import Rule
from codemods.rules.findings import Doubt, Finding


class RuleChanges(NamedTuple):
    """What one rule changes, on top of the rules before it."""

    rule: type[Rule]
    fixes: list[Finding]
    files: dict[str, bytes | None]
    target_version: str | None
    """That of the upgrade which the rule is a part of."""


def plan_clone(
    root: Path,
    subdirectory: str,
    overrides: Mapping[str, Any],
    rules: Sequence[type[Rule]],
) -> tuple[Plan, list[RuleChanges], SettingsFile]:
    """The plan, with `root` as its base; its changes by rule; the repository's settings file."""
    with _contained(root), chdir(root):
        folder = root / subdirectory
        if not folder.is_dir() or not _is_inside(folder, root):
            raise RepositoryError(f"the repository has no folder {subdirectory}")
        file = read_settings_file(find_settings_file(folder))
        if file.map_path and not _is_inside(file.map_path, root):
            raise RepositoryError(f"{file.path}: rename-map is outside the repository")
        plan = run(folder, file.settings(overrides), rules=rules, fence=root)
        return _fenced(plan, root), steps_of(plan, root), file


def _fenced(plan: Plan, root: Path) -> Plan:
    """A plan that changes only the clone, also when verification has it made again."""
    for path, _, _ in plan.changes:
        if not _is_inside(path, root) or os.path.realpath(path) != str(path):
            raise RepositoryError(f"a rule would change {path}, outside the repository")

    def retry(trials: Mapping[Doubt, str]) -> Plan:
        assert plan.retry
        with _contained(root), chdir(root):
            return _fenced(plan.retry(trials), root)

    return plan._replace(retry=retry)


def _is_inside(path: Path, root: Path) -> bool:
    if not path.is_relative_to(root):
        return False  # On Windows, merely resolving a network path would contact its host.
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and ".git" not in map(str.lower, real.relative_to(root).parts)


@contextmanager
def _contained(root: Path) -> Iterator[None]:
    """For a while, links out of the clone lead nowhere, and a committed journal is gone."""
    entries = list(_links_and_journals(root))
    journals = [path for path in entries if path.name == JOURNAL_NAME]
    escapes = [path for path in entries if path not in journals and not _is_inside(path, root)]
    with ExitStack() as restore:
        for link in escapes:
            restore.callback(_relink, link, os.readlink(link))
            _relink(link, ".cmake-codemod-nowhere")
        for journal in journals:
            hidden = journal.replace(journal.with_name(f"{JOURNAL_NAME}-committed"))
            restore.callback(hidden.replace, journal)
        yield


def _links_and_journals(root: Path) -> Iterator[Path]:
    folders = [str(root)]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_symlink() or (entry.name == JOURNAL_NAME and entry.is_file()):
                    yield Path(entry.path)
                elif entry.name != ".git" and entry.is_dir():
                    folders.append(entry.path)


def _relink(link: Path, target: str) -> None:
    link.unlink(missing_ok=True)
    link.symlink_to(target)


def steps_of(plan: Plan, root: Path) -> list[RuleChanges]:
    all_fixes = plan.fixes
    steps = []
    done: set[str] = set()
    original: dict[Path, bytes | None] = {}
    current: dict[Path, bytes | None] = {}
    for rule in plan.rules:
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
            is_upgrade = "target_version" in (rule.job, rule.joins)
            steps.append(RuleChanges(rule, own, files, plan.target_version if is_upgrade else None))
    return steps
