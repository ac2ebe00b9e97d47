"""Puts a result's causes and coverage into words, for a terminal or a pull request."""

from itertools import groupby

from codemods.rules.findings import Finding
from codemods.sequences import first_few
from codemods.verify.blame import is_repair
from codemods.verify.result import Coverage, Result


def cause(fix: Finding, result: Result) -> str:
    repair = ", a repair that is meant to change the build" if is_repair(fix) else ""
    return f"{fix.rule} at {result.name(fix.path)}:{fix.line}{repair}"


def how_many_ran(coverage: Coverage) -> str:
    """A sentence, which ends in a colon if `places_not_run` follow."""
    changed, missed = coverage.changed, len(coverage.not_run)
    if changed == 1:
        return "The changed command did not run:" if missed else "The changed command ran."
    if not missed:
        return f"All {changed:,} changed commands ran." if changed else ""
    return f"{coverage.ran:,} of {changed:,} changed commands ran; {missed:,} did not:"


def places_not_run(result: Result) -> list[str]:
    """One line for the commands that share a file and a guard."""
    groups = groupby(result.coverage.not_run, lambda item: (item.path, item.guard))
    return [
        f"{result.name(path)}:{first_few([str(item.line) for item in items], 4)} {guard}".rstrip()
        for (path, guard), items in groups
    ]
