"""Runs rules over files, and makes the plan."""

import gc
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from codemods.engine.choosing import chosen_rules, refuse_idle_requests
from codemods.engine.clashes import without_clashes
from codemods.engine.composing import Composer
from codemods.engine.journal import read_between_writes
from codemods.engine.misspellings import misspelt_suppressions
from codemods.engine.passes import Pass, Progress, no_progress
from codemods.engine.plan import FileChange, Plan, settled, without_unmade_renames
from codemods.engine.registry import available_rules, with_rewrites
from codemods.errors import FileError
from codemods.project.project import Project
from codemods.rules.base import Rule, model_of_run
from codemods.rules.findings import Doubt, Finding
from codemods.rules.settings import Settings, check_settings

StrPath = str | os.PathLike[str]

_STARTS_AS_PROSE = re.compile(r"\ufeff?+(?>(?:\s|#(?!\[=*\[).*)*)(?!\w+\s*\()[\w=*-]")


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
    progress = progress or no_progress
    rules = with_rewrites(available_rules() if rules is None else rules, settings)
    refuse_idle_requests(rules, settings)
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]
    with _collector_paused():
        progress("Finding files", 0, 0)
        exclusion = (settings.exclude, settings.exclude_base, settings.force_exclude)
        project = read_between_writes(lambda: Project(given, *exclusion, texts, fence))
        return _plan(project, settings, rules, progress)


def _plan(
    project: Project, settings: Settings, rules: Sequence[type[Rule]], progress: Progress
) -> Plan:
    chosen = chosen_rules(rules, settings)
    first = Pass(project, settings, chosen)
    first.visit(project.files, progress)
    errors = project.problems(lambda file: model_of_run(project, settings).roles(file).is_template)
    progress("Checking the whole project", 0, 0)
    first.finish()

    composer = Composer(project, partial(_run_again, settings, chosen))
    broken = {error.path for error in errors}
    findings = [f for f in first.findings() if broken.isdisjoint(_paths_of(f))]
    if not settings.unsafe_fixes:
        findings = [_withheld_if_unsafe(finding) for finding in findings]
    findings, changes, faults = _compose_checked(composer, without_clashes(findings))
    if new := [change.path for change in changes if change.before is None]:
        from codemods.engine.new_files import unlisted

        findings += unlisted(project, findings, new)
    if settings.force_exclude and not project.trees:
        from codemods.engine.new_files import untracked_includes

        faults += untracked_includes(project.files)

    prose = [error for error in errors if _is_prose(project, settings, error.path)]
    notes = [*misspelt_suppressions(project, [rule.name for rule in rules])]
    for error in prose:
        errors.remove(error)
        notes.append(f"Skipped {project.show(error.path)}: it is prose, and nothing includes it.")
    for rule in first.rules:
        notes += rule.notes

    def retry(trials: Mapping[Doubt, str]) -> Plan:
        with _collector_paused():
            return _plan(project, settings._replace(trials=trials), rules, no_progress)

    return Plan(
        findings=without_unmade_renames(findings),
        errors=tuple(sorted([*errors, *first.errors, *faults])),
        changes=tuple(changes),
        base=project.base,
        files_checked=len(project.files),
        skipped=project.skipped(),
        notes=tuple(notes),
        compose=composer,
        target_version=settings.target_version,
        retry=retry,
        rules=tuple(rules),
    )


def _is_prose(project: Project, settings: Settings, path: Path) -> bool:
    """For a file that does not parse, such as a `README.cmake`. Code starts with a command."""
    file = project.listfile(path)
    if not file or file.is_directory or "\0" in file.text or not _STARTS_AS_PROSE.match(file.text):
        return False
    model = model_of_run(project, settings)
    return not any(file in model.callees(site).units for site in model.callers(file))


def _run_again(
    settings: Settings, rules: Sequence[type[Rule]], project: Project, fixes: Sequence[Finding]
) -> list[Finding]:
    """Only the rules of these fixes, and only on their files."""
    names, paths = {fix.rule for fix in fixes}, {fix.path for fix in fixes}
    again = Pass(project, settings, [rule for rule in rules if rule.name in names])
    again.visit([file for file in project.files if file.path in paths])
    again.finish()
    return settled([f for f in again.findings() if settings.unsafe_fixes or not f.unsafe])


def _withheld_if_unsafe(finding: Finding) -> Finding:
    if finding.unsafe:
        return finding.with_fix(finding.fix._replace(is_withheld=True))
    return finding


def _paths_of(finding: Finding) -> set[Path]:
    return {finding.path, *finding.edited_paths}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Trees are many small objects that all stay alive, so collecting only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # As old objects, they are spared the collections that would now be overdue.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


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
        if invalid := composer.first_invalid(changes):
            guilty = _rules_that_break(invalid.path, composer, fixes)
            findings = [finding for finding in findings if finding.rule not in guilty]
            for name in guilty:
                message = f"the rule {name} made code that does not parse ({invalid.message})"
                faults.append(invalid._replace(message=f"{message}; none of its changes are made"))
            continue
        findings = [f.without_edits(again) if f in lost else f for f in findings]
        # If another fix needed one that is lost, the files must be made again without it.
        if not lost or settled(findings) == findings:
            return findings, changes, faults


def _rules_that_break(path: Path, composer: Composer, fixes: Sequence[Finding]) -> list[str]:
    """Those whose changes do not parse by themselves, or else all that changed the file."""
    suspects = sorted({fix.rule for fix in fixes if path in _paths_of(fix)})
    guilty = []
    for name in suspects:
        if composer.first_invalid(composer([fix for fix in fixes if fix.rule == name])):
            guilty.append(name)
    return guilty or suspects
