"""Renames that are right by themselves, but not beside another rule's change."""

from collections.abc import Sequence

from codemods.engine.plan import without_unmade_renames
from codemods.rules.findings import Finding


def without_clashes(findings: Sequence[Finding]) -> list[Finding]:
    return _with_distinct_new_names(_without_removed_options(findings))


def _without_removed_options(findings: Sequence[Finding]) -> Sequence[Finding]:
    """An option that goes needs no new name."""
    removed = {option.name for f in findings if f.fixed for option in f.fix.removed_options}
    if not removed:
        return findings

    def is_needless(finding: Finding) -> bool:
        rename = finding.rename
        return rename is not None and rename.kind == "option" and rename.old in removed

    # They first lose their edits, so that what follows from them goes too.
    findings = [f.without_edits() if is_needless(f) else f for f in findings]
    return [f for f in without_unmade_renames(findings) if not is_needless(f)]


def _with_distinct_new_names(findings: Sequence[Finding]) -> list[Finding]:
    """A variable would hide the option that gets the same name."""
    option_named = {}
    for finding in findings:
        if finding.fixed and finding.rename and finding.rename.kind == "option":
            option_named[finding.rename.new] = finding.rename.old
    kept = []
    for finding in findings:
        rename = finding.rename
        if finding.fixed and rename and rename.kind == "variable" and rename.new in option_named:
            option = option_named[rename.new]
            finding = finding.without_edits(f"Left: the option {option} gets that name.")
        kept.append(finding)
    return kept
