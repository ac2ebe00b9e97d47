"""What a run found, and the files as they would be. Everything after the rules consumes this."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from codemods.errors import FileError
from codemods.language.policies import Version
from codemods.rules.base import Rule
from codemods.rules.findings import Doubt, Finding, Need, RemovedOption, edits_of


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
    target_version: str | None = None
    retry: "Callable[[Mapping[Doubt, str]], Plan] | None" = None
    """Makes the plan again with these `Settings.trials`. None once its fixes were picked over."""
    rules: tuple[type[Rule], ...] = ()
    """All that the run knew, in their order."""

    @property
    def held(self) -> list[Finding]:
        """The findings that say why a job is not carried out."""
        return [finding for finding in self.findings if finding.required and not finding.fixed]

    @property
    def fixes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fixed]

    @property
    def open_doubts(self) -> list[Doubt]:
        """The reported doubts that a comparison of the builds could settle."""
        left = [finding for finding in self.findings if not finding.fixed] if self.retry else []
        return [doubt for finding in left for doubt in finding.doubts if doubt.is_visible]

    @property
    def renames(self) -> dict[str, str]:
        """The options that this plan renames, old name to new."""
        return self.renames_by_kind.get("option", {})

    @property
    def renames_by_kind(self) -> dict[str, dict[str, str]]:
        """The same under "option", and under each other kind of which it renames any."""
        by_kind: dict[str, dict[str, str]] = {}
        for fix in self.fixes:
            if rename := fix.rename:
                by_kind.setdefault(rename.kind, {})[rename.old] = rename.new
        return by_kind

    @property
    def removed_options(self) -> list[RemovedOption]:
        return [option for fix in self.fixes for option in fix.fix.removed_options]

    def select(self, fixes: Iterable[Finding]) -> "Plan":
        """This plan with only the given fixes. The others remain as findings without edits."""
        chosen = set(fixes)
        kept = [f.without_edits() if f.fixed and f not in chosen else f for f in self.findings]
        findings = without_unmade_renames(settled(kept))
        changes = self.compose([finding for finding in findings if finding.fixed])
        return self._replace(findings=findings, changes=tuple(changes), retry=None)


class _Fixes:
    """What the fixes among some findings do, indexed to answer many needs."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._minimums: dict[tuple[str, Path], Version] = {}
        spans = defaultdict(list)
        for finding in findings:
            if not finding.fixed:
                continue
            for path, version in finding.fix.minimums.items():
                key = finding.rule, path
                self._minimums[key] = max(version, self._minimums.get(key, ()))
        for edit, finding in edits_of(findings):
            spans[finding.rule, edit.path].append((edit.start, edit.end))
        # For each rule and file: where its edits start, and how far they reach up to each.
        self._starts: dict[tuple[str, Path], list[int]] = {}
        self._reach: dict[tuple[str, Path], list[int]] = {}
        for key, in_file in spans.items():
            in_file.sort()
            self._starts[key] = [start for start, _ in in_file]
            self._reach[key] = list(accumulate((end for _, end in in_file), max))

    def meet(self, needs: Sequence[Need]) -> bool:
        return all(map(self._meet_one, needs))

    def _meet_one(self, need: Need) -> bool:
        key = need.rule, need.path
        if need.version:
            return self._minimums.get(key, ()) >= need.version
        earlier = bisect_left(self._starts.get(key, ()), need.end)
        return earlier > 0 and self._reach[key][earlier - 1] > need.start


def settled(findings: Sequence[Finding]) -> list[Finding]:
    """With each change whose needs the others do not meet replaced by what it offers instead."""
    while any(finding.fix.needs for finding in findings):
        fixes = _Fixes(findings)
        unmet = {f for f in findings if f.fixed and not fixes.meet(f.fix.needs)}
        if not unmet:
            break
        # A change that is taken back may be what another one needs, so look again.
        remaining = []
        for finding in findings:
            remaining += _replacements(finding, fixes) if finding in unmet else [finding]
        findings = remaining
    return list(findings)


def _replacements(finding: Finding, fixes: _Fixes) -> list[Finding]:
    replacements = []
    for other in finding.fix.otherwise or [finding.without_edits()]:
        only_explains = other.fix.needs and not other.fixed
        if not (only_explains and fixes.meet(other.fix.needs)):
            replacements.append(other)
    return replacements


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

    def retry(trials: Mapping[Doubt, str]) -> Plan:
        return merge([plan.retry(trials) if plan.retry else plan for plan in plans], base)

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
        target_version=plans[0].target_version,
        retry=retry,
        rules=tuple({rule.name: rule for plan in plans for rule in plan.rules}.values()),
    )
