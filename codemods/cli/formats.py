"""Reports for programs: JSON and GitHub's annotations."""

from typing import Any

from codemods.cli.terminal import printable, shown, shown_from_top
from codemods.engine.plan import Plan
from codemods.errors import FileError
from codemods.rules.findings import Finding


def _place(item: Finding | FileError) -> dict[str, Any]:
    return {"path": shown(item.path), "line": item.line, "column": item.column}


def details_of(finding: Finding) -> dict[str, Any]:
    details: dict[str, Any] = dict(finding.details)
    if finding.unsafe and finding.fix.edits:
        details["unsafe"] = True
    if finding.required and not finding.fixed:
        details["holds"] = True
    return details


def json_report(plan: Plan) -> dict[str, Any]:
    findings = []
    for finding in plan.findings:
        entry = details_of(finding) | {"rule": finding.rule} | _place(finding)
        findings.append(entry | {"message": printable(finding.message), "fixed": finding.fixed})
    return {
        "version": 1,
        "findings": findings,
        "errors": [{**_place(e), "message": printable(e.message)} for e in plan.errors],
        "changed": [shown(change.path) for change in plan.changes],
        "skipped": dict(plan.skipped),
    }


def annotations(plan: Plan) -> str:
    def escaped(text: str, special: str = "%\r\n") -> str:
        return printable(text.translate({ord(c): f"%{ord(c):02X}" for c in special}))

    def annotation(level: str, title: str, item: Finding | FileError) -> str:
        file = shown_from_top(item.path)
        values = {"file": file, "line": item.line, "col": item.column, "title": title}
        special = "%\r\n:,"
        properties = ",".join(f"{key}={escaped(str(v), special)}" for key, v in values.items())
        text = item.text if isinstance(item, Finding) else item.message
        return f"::{level} {properties}::{escaped(text)}\n"

    lines = []
    for finding in plan.findings:
        level = "warning" if finding.fixed or finding.fails_check else "notice"
        lines.append(annotation(level, finding.rule, finding))
    return "".join(lines + [annotation("error", "cmake-codemod", e) for e in plan.errors])
