"""From what the user asked of `apply` or `check` to a plan."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from codemods.cli import terminal
from codemods.cli.progress import progress_line
from codemods.cst.nodes import decode
from codemods.engine.plan import Plan, merge
from codemods.engine.registry import available_rules, chosen_rules
from codemods.engine.running import run
from codemods.engine.settings_file import (
    command_line_defaults,
    find_settings_file,
    format_rename_map,
    settings_from,
)
from codemods.errors import UsageError
from codemods.project.project import common_base
from codemods.rules.base import Finding, Rule

FORMATS = ("text", "json", "sarif", "github")


class Request(NamedTuple):
    paths: Sequence[str] = ()
    overrides: Mapping[str, Any] = MappingProxyType({})
    plugin: Sequence[Path] = ()
    stdin_filename: str | None = None
    save_map: Path | None = None
    format: str = "text"
    stat: bool = False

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
        """Each path is run under the settings file that is nearest to it."""
        rules = available_rules(self.plugin)
        paths = [Path(path) for path in self.paths or ["."]]
        texts = {}
        if stdin is not None:
            paths = [Path(os.path.realpath(self.stdin_filename or "-"))]
            texts = {paths[0]: decode(stdin)}
        groups: dict[Path | None, list[Path]] = {}
        for path in paths:
            groups.setdefault(find_settings_file(path), []).append(path)
        settings = {file: settings_from(file, self.overrides) for file in groups}
        for file in filter(None, groups):
            _refuse_unknown_rules(file, rules)
        with progress_line() as progress:
            plans = [
                run(group, settings[file], rules=rules, texts=texts, progress=progress)
                for file, group in groups.items()
            ]
        plan = merge(plans, common_base([Path(os.path.realpath(path)) for path in paths]))
        return plan if stdin is None else _within_one_file(plan, paths[0])

    def refuse_unwritable_map(self) -> None:
        """The map is saved last, when it is too late to stop."""
        if path := self.save_map:
            is_new = not os.path.lexists(path)
            path.open("a").close()
            if is_new:
                path.unlink()

    def save_renames(self, plan: Plan) -> None:
        if self.save_map and not plan.renames and self.save_map.exists():
            terminal.say(f"Nothing was renamed, so {self.save_map} stays as it is.")
        elif self.save_map:
            projects = {fix.rename.project for fix in plan.fixes if fix.rename}
            text = format_rename_map(plan.renames, projects.pop() if len(projects) == 1 else None)
            self.save_map.write_text(text, encoding="utf-8")


def _within_one_file(plan: Plan, path: Path) -> Plan:
    def restricted(finding: Finding) -> Finding:
        if all(edit.path == path for edit in (*finding.edits, *finding.withheld)):
            return finding
        note = " (Left: it changes other files too, so run on the folder.)"
        return finding._replace(edits=(), withheld=(), message=finding.message + note)

    plan = plan._replace(findings=tuple(map(restricted, plan.findings)))
    return plan.select(plan.fixes)


def _refuse_unknown_rules(file: Path, rules: Sequence[type[Rule]]) -> None:
    settings = settings_from(file, {})
    try:
        chosen_rules(rules, settings)
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None


def defaults_for(paths: Sequence[str]) -> dict[str, Any]:
    """`format` and `jobs`, as the first path's settings file gives them or by default."""
    defaults = command_line_defaults(find_settings_file(Path([*paths, "."][0])))
    terminal.default_color(defaults.pop("color", "auto"))
    return {"format": "text", "jobs": os.cpu_count() or 1, **defaults}
