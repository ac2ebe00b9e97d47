"""From what the user asked of `apply` or `check` to a plan."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codemods.cli import terminal
from codemods.cli.progress import progress_line
from codemods.cst.nodes import decode
from codemods.engine.choosing import chosen_rules
from codemods.engine.journal import InterruptedRunError
from codemods.engine.plan import Plan, merge
from codemods.engine.registry import available_rules, with_rewrites
from codemods.engine.rename_maps import extended_map, save_map
from codemods.engine.running import run
from codemods.engine.settings_file import SettingsFile, find_settings_file, read_settings_file
from codemods.errors import UsageError
from codemods.project.project import common_base
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.rules.settings import Settings


class Group(NamedTuple):
    """Paths, and the settings file that is nearest to them."""

    file: SettingsFile
    paths: list[Path]


def group_by_settings(names: Sequence[str], stdin_filename: str | None) -> list[Group]:
    paths = [Path(name) for name in names or ["."]]
    if "-" in names:
        paths = [Path(os.path.realpath(stdin_filename or "-"))]
    by_file: dict[Path | None, list[Path]] = {}
    for path in paths:
        by_file.setdefault(find_settings_file(path), []).append(path)
    return [Group(read_settings_file(file), paths) for file, paths in by_file.items()]


class Request(NamedTuple):
    groups: Sequence[Group]
    overrides: Mapping[str, Any]
    paths: Sequence[str]
    plugin: Sequence[Path]
    stdin_filename: str | None
    save_map: Path | None
    format: str
    stat: bool

    @property
    def defaults(self) -> Mapping[str, Any]:
        """What the first path's settings file says of the options that the rules do not see."""
        return self.groups[0].file.options

    def read_stdin(self) -> bytes | None:
        """Standard input, if the path is `-`."""
        if self.stat and self.format != "text":
            raise UsageError(f"--stat cannot be combined with --format {self.format}")
        if "-" not in self.paths:
            if self.stdin_filename:
                raise UsageError("--stdin-filename needs `-` as the path")
            return None
        if len(self.paths) > 1:
            raise UsageError("`-` cannot be combined with other paths")
        if sys.stdin is None:
            raise UsageError("standard input is closed")
        return sys.stdin.buffer.read()

    def plan(self, stdin: bytes | None = None) -> Plan:
        rules = available_rules(self.plugin)
        paths = [path for group in self.groups for path in group.paths]
        texts = {} if stdin is None else {paths[0]: decode(stdin)}
        settings = [group.file.settings(self.overrides) for group in self.groups]
        for group in self.groups:
            _refuse_unknown_rules(group.file, rules)
        plans = []
        with progress_line() as progress:
            for group, own in zip(self.groups, settings, strict=True):
                try:
                    plans.append(run(group.paths, own, rules=rules, texts=texts, progress=progress))
                except UsageError as error:
                    if len(self.groups) > 1 and not isinstance(error, InterruptedRunError):
                        where = f"{group.paths[0]} has other settings, so it is a run of its own"
                        raise UsageError(f"{error} ({where})") from None
                    raise
        plan = merge(plans, common_base([Path(os.path.realpath(path)) for path in paths]))
        return plan if stdin is None else _within_one_file(plan, paths[0])

    def refuse_unwritable_map(self, plan: Plan) -> None:
        """The map is saved last, when it is too late to stop."""
        if self.save_map and (plan.renames_by_kind or not self.save_map.exists()):
            save_map(self.save_map, _map_text(self.save_map, plan), is_trial=True)

    def save_renames(self, plan: Plan, *, written: bool) -> None:
        if not (path := self.save_map):
            return
        has_map = path.is_file() and path.stat().st_size > 0
        if has_map and not plan.renames_by_kind:
            terminal.say(f"Nothing was renamed, so {path} stays as it is.")
        elif has_map and not written:
            terminal.say(f"Only a run that writes adds to a map, so {path} stays as it is.")
        else:
            save_map(path, _map_text(path, plan))


def _map_text(path: Path, plan: Plan) -> str:
    projects = {fix.rename.project for fix in plan.fixes if fix.rename}
    project = projects.pop() if len(projects) == 1 else None
    return extended_map(path, plan.renames_by_kind, project)


def _within_one_file(plan: Plan, path: Path) -> Plan:
    def restricted(finding: Finding) -> Finding:
        if all(edited == path for edited in finding.fix.paths):
            return finding
        note = "Left: it changes other files too, so run on the folder."
        return finding.without_edits(note)

    plan = plan._replace(findings=tuple(map(restricted, plan.findings)))
    return plan.select(plan.fixes)


def _refuse_unknown_rules(file: SettingsFile, rules: Sequence[type[Rule]]) -> None:
    try:
        settings = Settings(**file.fields)
        chosen_rules(with_rewrites(rules, settings), settings)
    except UsageError as error:
        raise UsageError(f"{file.path}: {error}") from None
