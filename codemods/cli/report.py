"""Findings and the summary, as lines of text."""

import sys
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from codemods.cli import formats, terminal
from codemods.cli.request import Request
from codemods.cli.terminal import Span, count, shown
from codemods.engine.plan import Plan
from codemods.rules.findings import Finding
from codemods.sequences import first_few


def show_findings(plan: Plan, request: Request, *, written: bool) -> None:
    if request.format == "json":
        terminal.write_json(formats.json_report(plan))
    elif request.format == "github":
        terminal.write_bytes(formats.annotations(plan).encode())
    elif request.format == "sarif":
        from codemods.cli.sarif import sarif_report

        terminal.write_json(sarif_report(plan))
    elif request.stat:
        _show_counts(plan)
    else:
        _list(plan.findings, sys.stdout, "fixed" if written else "fixable")
        named = {fix.path for fix in plan.fixes}
        changed = [c.path for c in plan.changes if c.before is not None and c.path not in named]
        if changed:
            verb = "Also changed" if written else "Would also change"
            terminal.say(f"{verb}: {', '.join(map(shown, changed))}.")


def list_left(plan: Plan, stream: TextIO) -> None:
    _list([finding for finding in plan.findings if not finding.fixed], stream)


def _list(findings: Iterable[Finding], stream: TextIO, fixed: str = "") -> None:
    def line(finding: Finding) -> list[Span]:
        state = (f"[{fixed}]", "green") if finding.fixed else ("[left]", "yellow")
        if finding.fails_check:
            state = ("[found]", "yellow")
        place = f"{shown(finding.path)}:{finding.line}:{finding.column}:"
        return [(place, "bold"), " ", (finding.rule, "cyan"), " ", state, " ", finding.text]

    def option(finding: Finding) -> tuple[str, ...]:
        return finding.follows if len(finding.follows) == 1 else ()

    terminal.write_lines(stream, map(line, sorted(findings, key=option)))


def _show_counts(plan: Plan) -> None:
    by_rule = [(finding.rule, finding.fixed) for finding in plan.findings]
    by_file = [
        (shown(path), finding.fixed)
        for finding in plan.findings
        for path in finding.edited_paths or [finding.path]
    ]
    lines: list[list[Span]] = []
    for title, rows in (("rule", by_rule), ("file", by_file)) if by_rule else ():
        counts = Counter(rows)
        lines += [[], [(f"changes   left  {title}", "bold")]]
        for name in sorted({name for name, _ in rows}):
            lines.append([f"{counts[name, True]:7}{counts[name, False]:7}  {name}"])
    terminal.write_lines(sys.stdout, lines[1:])


def show_summary(plan: Plan, *, written: bool) -> None:
    lines: list[list[Span]] = [
        [(f"{shown(error.path)}:{error.line}:{error.column}:", "bold red"), " ", error.message]
        for error in plan.errors
    ]
    parts = []
    if fixes := len(plan.fixes):
        verb = "made" if written else "would make"
        parts.append(f"{verb} {count(fixes, 'change')} in {count(len(plan.changes), 'file')}")
    if found := sum(finding.fails_check for finding in plan.findings):
        parts.append(f"found {count(found, 'call')}")
    if not parts:
        parts.append("nothing was rewritten" if written else "nothing to rewrite")
    if left := len(plan.findings) - fixes - found:
        parts.append(f"{left:,} left for you")
    if plan.errors:
        parts.append(count(len(plan.errors), "error"))
    lines.append([(f"Checked {count(plan.files_checked, 'file')}: {', '.join(parts)}.", "bold")])
    if plan.held:
        policies = sorted({f.details["policy"] for f in plan.held if "policy" in f.details})
        cause = first_few(policies, 5) if policies else count(len(plan.held), "finding")
        lines.append([(f"The job is not finished: it is held by {cause}.", "bold yellow")])
    if new := [shown(change.path) for change in plan.changes if change.before is None]:
        lines.append([f"New {'files' if new[1:] else 'file'}, to be committed: {', '.join(new)}."])
    if withheld := sum(bool(finding.withheld) for finding in plan.findings):
        lines.append([f"--unsafe-fixes would make {count(withheld, 'more change')}."])
    if plan.skipped:
        reasons = ", ".join(f"{number:,} {why}" for why, number in plan.skipped.items())
        lines.append([(f"Skipped: {reasons}.", "dim")])
    lines += [[(note, "dim")] for note in plan.notes]
    terminal.write_lines(sys.stderr, lines)
