"""Runs rules over files, and makes the plan."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from codemods.cst.visitors import visit_together
from codemods.engine.composing import Composer
from codemods.engine.journal import read_between_writes
from codemods.engine.misspellings import misspelt_suppressions
from codemods.engine.plan import FileChange, Plan, settled, without_unmade_renames
from codemods.engine.registry import available_rules, chosen_rules, find_rule
from codemods.errors import FileError, LimitError, UsageError
from codemods.project.discovery import Aside
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.rules import base
from codemods.rules.base import Rule, model_of
from codemods.rules.findings import Finding
from codemods.rules.settings import Settings, check_settings

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many steps are done, and how many there are."""

StrPath = str | os.PathLike[str]


def run(
    paths: StrPath | Iterable[StrPath],
    settings: Settings | None = None,
    *,
    rules: Sequence[type[Rule]] | None = None,
    texts: Mapping[Path, str] | None = None,
    progress: Progress | None = None,
    fence: Path | None = None,
) -> Plan:
    """Run rules over files and folders, and return the plan. Nothing is written.

    `rules` defaults to the built-in and installed ones. `texts` stands in for what is on disk at
    those resolved paths. Code that the project adds from outside `fence` is not read. Raises
    `UsageError` if the request itself is wrong.
    """
    settings = settings or Settings()
    check_settings(settings)
    progress = progress or (lambda *_: None)
    rules = available_rules() if rules is None else rules
    chosen = chosen_rules(rules, settings)
    if idle := set(settings.rule) - {rule.name for rule in chosen} - set(settings.skip):
        raise UsageError(f"the rule {min(idle)} needs --target-version")
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]
    with _collector_paused():
        progress("Finding files", 0, 0)
        exclusion = (settings.exclude, settings.exclude_base, settings.force_exclude)
        project = read_between_writes(lambda: Project(given, *exclusion, texts, fence))
        first = _Pass(project, settings, chosen)
        first.visit(project.files, progress)
        errors = project.problems(lambda file: model_of(project, settings).roles(file).is_template)
        progress("Checking the whole project", 0, 0)
        first.finish()

        def rerun(now: Project, fixes: Sequence[Finding]) -> list[Finding]:
            names, touched = {fix.rule for fix in fixes}, {fix.path for fix in fixes}
            again = _Pass(now, settings, [rule for rule in chosen if rule.name in names])
            again.visit([file for file in now.files if file.path in touched], lambda *_: None)
            again.finish()
            return settled([f for f in again.findings() if settings.unsafe_fixes or not f.unsafe])

        composer = Composer(project, rerun)
        broken = {error.path for error in errors}
        findings = [f for f in first.findings() if broken.isdisjoint(_paths_of(f))]
        if not settings.unsafe_fixes:
            findings = [_withheld_if_unsafe(finding) for finding in findings]
        findings, changes, faults = _compose_checked(composer, findings)
        if new := [change.path for change in changes if change.before is None]:
            from codemods.engine.new_files import unlisted

            findings += unlisted(project, findings, new)
        if settings.force_exclude and not project.trees:
            from codemods.engine.new_files import untracked_includes

            faults += untracked_includes(project.files)
    return Plan(
        findings=without_unmade_renames(findings),
        errors=tuple(sorted([*errors, *first.errors, *faults])),
        changes=tuple(changes),
        base=project.base,
        files_checked=len(project.files),
        skipped=project.skipped(),
        notes=(
            *misspelt_suppressions(project, [rule.name for rule in rules]),
            *(note for rule in first.rules for note in rule.notes),
        ),
        compose=composer,
    )


def _withheld_if_unsafe(finding: Finding) -> Finding:
    if finding.unsafe:
        return finding.with_fix(finding.fix._replace(is_withheld=True))
    return finding


def _paths_of(finding: Finding) -> set[Path]:
    return {finding.path, *(edit.path for edit in finding.edits)}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Trees are many small objects that all stay alive, so collecting only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Pass:
    """Rules at work on one project. A rule that raises is dropped with all that it found."""

    def __init__(self, project: Project, settings: Settings, kinds: Sequence[type[Rule]]) -> None:
        self.project = project
        self.errors: list[FileError] = []
        self.rules: list[Rule] = []
        for kind in kinds:
            with self._blaming(kind, project.base):
                self.rules.append(rule := kind(project, settings))
                rule.peers = [each.name for each in kinds]
                rule.consult = partial(_consult, rule)

    @contextmanager
    def _blaming(self, kind: type[Rule], path: Path) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except (Exception, SystemExit) as error:
            self.rules = [rule for rule in self.rules if type(rule) is not kind]
            self.errors.append(FileError(path, _crash_message(kind, error)))

    def visit(self, files: Sequence[Listfile], progress: Progress) -> None:
        visitors = [
            r for r in self.rules if any(n.startswith(("visit_", "leave_")) for n in dir(r))
        ]
        for done, file in enumerate(files):
            progress("Checking files", done, len(files))
            try:
                self._visit_file(file, [rule for rule in visitors if rule in self.rules])
            except (Exception, SystemExit):
                # The shared walk cannot say which rule raised, so each walks alone.
                for rule in [rule for rule in visitors if rule in self.rules]:
                    rule.findings[:] = [f for f in rule.findings if f.path != file.path]
                    with self._blaming(type(rule), file.path):
                        self._visit_file(file, [rule])

    @staticmethod
    def _visit_file(file: Listfile, rules: list[Rule]) -> None:
        if rules := [rule for rule in rules if rule.wants(file)]:
            for rule in rules:
                rule.file = file
            try:
                visit_together(file.module, rules)
            except LimitError as error:
                file.fail(error)

    def finish(self) -> None:
        for rule in self.rules:
            with self._blaming(type(rule), self.project.base):
                rule.check_project()

    def findings(self) -> list[Finding]:
        # Where a user's rule rewrites the same command as an upgrade, the user's comes first.
        rules = sorted(self.rules, key=lambda rule: rule.is_upgrade)
        found = dict.fromkeys(finding for rule in rules for finding in rule.findings)
        paths = {edit.path for finding in found for edit in finding.edits}
        aside = {path: why for path in paths if (why := self.project.why_aside(path))}
        kept = (self._without_edits_to(aside, finding) for finding in found)
        return sorted(kept, key=lambda finding: (finding.path, finding.line, finding.column))

    def _without_edits_to(self, aside: Mapping[Path, Aside], finding: Finding) -> Finding:
        path = next((edit.path for edit in finding.edits if edit.path in aside), None)
        if not path:
            return finding
        note = f"Left: {self.project.show(path)} is skipped: {aside[path].value}."
        return finding.without_edits(note)


def _consult(asker: Rule, name: str) -> list[Finding]:
    alone = _Pass(asker.project, asker.settings, [find_rule(available_rules(), name)])
    for rule in alone.rules:
        rule.heeds_suppression = False
    alone.visit(asker.project.files, lambda *_: None)
    alone.finish()
    if alone.errors:
        raise RuntimeError(alone.errors[0].message)
    return alone.findings()


def _crash_message(rule: type[Rule], error: BaseException) -> str:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    frame = next(frame for frame in reversed(frames) if frame.filename != base.__file__)
    where = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    cause = f"{type(error).__name__}: {error}"
    return f"the rule {rule.name} failed ({cause}, at {where}); none of its changes are made"


def _compose_checked(
    composer: Composer, findings: list[Finding]
) -> tuple[list[Finding], list[FileChange], list[FileError]]:
    """Drops each rule whose output does not parse, and leaves the fixes that cannot be combined."""
    faults: list[FileError] = []
    again = "Left for now: it overlaps another change. Run again."
    while True:
        findings = settled(findings)
        fixes = [finding for finding in findings if finding.fixed]
        changes, lost = composer.attempt(fixes)
        if not (invalid := composer.first_invalid(changes)):
            findings = [f.without_edits(again) if f in lost else f for f in findings]
            if not lost or settled(findings) == findings:
                return findings, changes, faults
            continue
        suspects = sorted({fix.rule for fix in fixes if invalid.path in _paths_of(fix)})
        alone = {name: composer([fix for fix in fixes if fix.rule == name]) for name in suspects}
        guilty = [name for name in suspects if composer.first_invalid(alone[name])] or suspects
        findings = [finding for finding in findings if finding.rule not in guilty]
        for name in guilty:
            message = f"the rule {name} made code that does not parse ({invalid.message})"
            faults.append(invalid._replace(message=f"{message}; none of its changes are made"))
