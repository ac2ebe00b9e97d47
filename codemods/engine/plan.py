"""What a run found, and the files as they would be. Everything after the rules consumes this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from codemods.errors import FileError
from codemods.rules.findings import Finding, Need


class FileChange(NamedTuple):
    """`before` is None for a new file, and `after` for a removed one."""

    path: Path
    before: bytes | None
    after: bytes | None


class Plan(NamedTuple):
    """The result of a run. Nothing has been written. Paths are absolute."""

    findings: tuple[Finding, ...]
    errors: tuple[FileError, ...]
    changes: tuple[FileChange, ...]
    base: Path
    """The folder that reports and patches are relative to."""
    files_checked: int
    skipped: Mapping[str, int]
    """How many files and folders were set aside, by reason."""
    notes: tuple[str, ...]
    compose: Callable[[Sequence[Finding]], Sequence[FileChange]]
    """The files as they would be with only the given findings fixed."""

    @property
    def fixes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fixed]

    @property
    def renames(self) -> dict[str, str]:
        """The options that this plan renames, old name to new."""
        return {fix.rename.old: fix.rename.new for fix in self.fixes if fix.rename}

    def select(self, fixes: Iterable[Finding]) -> "Plan":
        """This plan with only the given fixes. The others remain as findings without edits."""
        chosen = set(fixes)
        findings = without_unmade_renames(
            settled(
                [f.without_edits() if f.fixed and f not in chosen else f for f in self.findings]
            )
        )
        changes = self.compose([finding for finding in findings if finding.fixed])
        return self._replace(findings=findings, changes=tuple(changes))


def settled(findings: Sequence[Finding]) -> list[Finding]:
    """With each change whose needs the others do not meet replaced by what it offers instead."""

    def is_met(need: Need) -> bool:
        fixes = [other for other in findings if other.rule == need.rule and other.fixed]
        if need.version:
            return any(fix.fix.minimums.get(need.path, ()) >= need.version for fix in fixes)
        edits = (edit for fix in fixes for edit in fix.edits if edit.path == need.path)
        return any(edit.start < need.end and need.start < edit.end for edit in edits)

    def stand_ins(fix: Finding) -> list[Finding]:
        offered = fix.fix.otherwise or [fix.without_edits()]
        return [
            f for f in offered if f.fixed or not (f.fix.needs and all(map(is_met, f.fix.needs)))
        ]

    while unmet := {f for f in findings if f.fixed and not all(map(is_met, f.fix.needs))}:
        findings = [new for old in findings for new in (stand_ins(old) if old in unmet else [old])]
    return list(findings)


def without_unmade_renames(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Without what follows only from renames that are not made."""
    unmade = {f.rename.old for f in findings if f.rename and not f.fixed}
    unmade -= {f.rename.old for f in findings if f.rename and f.fixed}
    return tuple(f for f in findings if not (f.follows and unmade.issuperset(f.follows)))


def merge(plans: Sequence[Plan], base: Path) -> Plan:
    """One plan for runs over different files."""
    if len(plans) == 1:
        return plans[0]

    def compose(fixes: Sequence[Finding]) -> list[FileChange]:
        chosen = set(fixes)
        parts = [plan.compose([fix for fix in plan.fixes if fix in chosen]) for plan in plans]
        by_path = {change.path: change for part in parts for change in part}
        return sorted(by_path.values(), key=lambda change: change.path.parts)

    findings = tuple(dict.fromkeys(finding for plan in plans for finding in plan.findings))
    reasons = {reason for plan in plans for reason in plan.skipped}
    return Plan(
        findings=findings,
        errors=tuple(dict.fromkeys(error for plan in plans for error in plan.errors)),
        changes=tuple(compose(findings)),
        base=base,
        files_checked=sum(plan.files_checked for plan in plans),
        skipped={why: sum(plan.skipped.get(why, 0) for plan in plans) for why in sorted(reasons)},
        notes=tuple(dict.fromkeys(note for plan in plans for note in plan.notes)),
        compose=compose,
    )
