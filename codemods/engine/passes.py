"""One pass of some rules over a project."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from codemods.cst.visitors import visit_together
from codemods.engine.plan import settled
from codemods.engine.registry import available_rules, find_rule
from codemods.errors import FileError, LimitError, UsageError
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.rules import base
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.rules.settings import Settings

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many steps are done, and how many there are."""


def no_progress(_what: str, _done: int, _total: int) -> None:
    pass


class Pass:
    """Rules at work on one project. A rule that raises is dropped with all that it found."""

    def __init__(self, project: Project, settings: Settings, kinds: Sequence[type[Rule]]) -> None:
        self.project, self._settings = project, settings
        self.errors: list[FileError] = []
        self.rules: list[Rule] = []
        self._has_visited_all = False
        self._checked: set[str] = set()
        self._consulted: dict[str, list[Finding]] = {}
        for kind in kinds:
            with self._blaming(kind, project.base):
                self.rules.append(rule := kind(project, settings))
                rule.peers = [each.name for each in kinds]
                rule.consult = self._consult
                rule.fixes_so_far = self._fixes_so_far

    @contextmanager
    def _blaming(self, kind: type[Rule], path: Path) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except (Exception, SystemExit) as error:
            self.rules = [rule for rule in self.rules if type(rule) is not kind]
            self.errors.append(FileError(path, _crash_message(kind, error)))

    def visit(self, files: Sequence[Listfile], progress: Progress = no_progress) -> None:
        visitors = list(filter(_is_visitor, self.rules))
        for done, file in enumerate(files):
            progress("Checking files", done, len(files))
            try:
                _visit_file(file, visitors)
            except (Exception, SystemExit):
                # The shared walk cannot say which rule raised, so each walks alone.
                for rule in visitors:
                    rule.findings[:] = [f for f in rule.findings if f.path != file.path]
                    with self._blaming(type(rule), file.path):
                        _visit_file(file, [rule])
                visitors = [rule for rule in visitors if rule in self.rules]
        self._has_visited_all = len(files) == len(self.project.files)

    def finish(self) -> None:
        for rule in self.rules:
            self._check_project(rule)

    def _check_project(self, rule: Rule) -> None:
        if rule.name not in self._checked:
            self._checked.add(rule.name)
            with self._blaming(type(rule), self.project.base):
                rule.check_project()

    def findings(self) -> list[Finding]:
        found = []
        # Where a user's rule rewrites the same command as an upgrade, the user's comes first.
        for rule in sorted(self.rules, key=lambda rule: rule.is_upgrade):
            found += rule.findings
        return self._in_order(found)

    def _in_order(self, findings: Sequence[Finding]) -> list[Finding]:
        """Each finding once, by place. One that would edit a skipped file loses its edits."""
        why_skipped = cache(self.project.why_aside)
        kept = []
        for finding in dict.fromkeys(findings):
            for edited in finding.edited_paths:
                if why := why_skipped(edited):
                    path = self.project.show(edited)
                    finding = finding.without_edits(f"Left: {path} is skipped: {why.value}.")
                    break
            kept.append(finding)
        return sorted(kept, key=lambda finding: (finding.path, finding.line, finding.column))

    def _fixes_so_far(self) -> list[Finding]:
        found = [f for f in self.findings() if self._settings.unsafe_fixes or not f.unsafe]
        return [finding for finding in settled(found) if finding.fixed]

    def _consult(self, name: str) -> list[Finding]:
        if name not in self._consulted:
            source = self
            if not (self._has_visited_all and any(rule.name == name for rule in self.rules)):
                source = Pass(self.project, self._settings, [find_rule(available_rules(), name)])
                source.visit(self.project.files)
            self._consulted[name] = source._all_found_by(name)
        return list(self._consulted[name])

    def _all_found_by(self, name: str) -> list[Finding]:
        for rule in self.rules:
            if rule.name == name:
                self._check_project(rule)
                if rule in self.rules:
                    return self._in_order([*rule.findings, *rule.suppressed])
        raise RuntimeError(self.errors[-1].message)


def _is_visitor(rule: Rule) -> bool:
    return any(name.startswith(("visit_", "leave_")) for name in dir(rule))


def _visit_file(file: Listfile, rules: Sequence[Rule]) -> None:
    if rules := [rule for rule in rules if rule.wants(file)]:
        for rule in rules:
            rule.file = file
        try:
            visit_together(file.module, rules)
        except LimitError as error:
            file.fail(error)


def _crash_message(rule: type[Rule], error: BaseException) -> str:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    frame = next(frame for frame in reversed(frames) if frame.filename != base.__file__)
    where = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    cause = f"{type(error).__name__}: {error}"
    return f"the rule {rule.name} failed ({cause}, at {where}); none of its changes are made"
