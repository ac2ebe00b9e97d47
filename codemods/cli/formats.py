"""Reports for programs: JSON, SARIF and GitHub's annotations."""

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from codemods import __version__
from codemods.cli.request import Request
from codemods.cli.terminal import printable, shown
from codemods.cst.nodes import Lines, decode, encode
from codemods.engine.plan import Plan
from codemods.engine.registry import available_rules
from codemods.errors import FileError
from codemods.project.edits import Edit, in_order
from codemods.rules.base import Finding


def _place(item: Finding | FileError) -> dict[str, Any]:
    return {"path": shown(item.path), "line": item.line, "column": item.column}


def _details(finding: Finding) -> dict[str, Any]:
    has_unsafe_fix = finding.unsafe and (finding.edits or finding.withheld)
    return {**finding.details, **({"unsafe": True} if has_unsafe_fix else {})}


def json_report(plan: Plan) -> dict[str, Any]:
    findings = [
        {
            **_details(f),
            "rule": f.rule,
            **_place(f),
            "message": printable(f.message),
            "fixed": f.fixed,
        }
        for f in plan.findings
    ]
    return {
        "version": 1,
        "findings": findings,
        "errors": [{**_place(e), "message": printable(e.message)} for e in plan.errors],
        "changed": [shown(change.path) for change in plan.changes],
        "skipped": dict(plan.skipped),
    }


def as_json(plan: Plan, _request: Request) -> str:
    return json.dumps(json_report(plan), indent=2) + "\n"


def as_github(plan: Plan, _request: Request) -> str:
    def escaped(text: str, special: str = "%\r\n") -> str:
        return printable(text.translate({ord(c): f"%{ord(c):02X}" for c in special}))

    def annotation(level: str, title: str, item: Finding | FileError) -> str:
        values = {"file": shown(item.path), "line": item.line, "col": item.column, "title": title}
        special = "%\r\n:,"
        properties = ",".join(f"{key}={escaped(str(v), special)}" for key, v in values.items())
        text = item.text if isinstance(item, Finding) else item.message
        return f"::{level} {properties}::{escaped(text)}\n"

    lines = [annotation("warning" if f.fixed else "notice", f.rule, f) for f in plan.findings]
    return "".join(lines + [annotation("error", "cmake-codemod", e) for e in plan.errors])


def _artifact(path: Path) -> dict[str, str]:
    name = shown(path)
    return {"uri": path.as_uri() if os.path.isabs(name) else quote(os.fsencode(name))}


def _sarif_item(level: str, item: Finding | FileError) -> dict[str, Any]:
    region = {"startLine": item.line, "startColumn": item.column}
    location = {"physicalLocation": {"artifactLocation": _artifact(item.path), "region": region}}
    return {"level": level, "message": {"text": printable(item.message)}, "locations": [location]}


def as_sarif(plan: Plan, request: Request) -> str:
    originals = {change.path: change.before or b"" for change in plan.changes}

    @cache
    def lines_of(path: Path) -> Lines:
        return Lines(decode(originals.get(path, b"")))

    def replacement(edit: Edit) -> dict[str, Any]:
        lines = lines_of(edit.path)
        (line, column), (end_line, end_column) = map(lines.position, (edit.start, edit.end))
        region = {"startLine": line, "startColumn": column}
        return {
            "deletedRegion": region | {"endLine": end_line, "endColumn": end_column},
            "insertedContent": _content(edit.text),
        }

    def result(finding: Finding) -> dict[str, Any]:
        item = {
            "ruleId": finding.rule,
            **_sarif_item("warning" if finding.fixed else "note", finding),
        }
        by_file: dict[Path, list[Any]] = {}
        for edit in in_order(finding.edits):
            by_file.setdefault(edit.path, []).append(replacement(edit))
        if by_file:
            changes = [
                {"artifactLocation": _artifact(p), "replacements": r} for p, r in by_file.items()
            ]
            item["fixes"] = [{"description": item["message"], "artifactChanges": changes}]
        return item | ({"properties": details} if (details := _details(finding)) else {})

    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary()},
            "help": {"text": rule.manual(), "markdown": rule.manual()},
        }
        for rule in available_rules(request.plugin)
    ]
    invocation = {
        "executionSuccessful": not plan.errors,
        "toolExecutionNotifications": [_sarif_item("error", error) for error in plan.errors],
    }
    run = {
        "tool": {"driver": {"name": "cmake-codemod", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [result(finding) for finding in plan.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _content(text: str) -> dict[str, str]:
    """JSON cannot hold bytes that are not UTF-8 as text."""
    try:
        text.encode()
    except UnicodeEncodeError:
        from base64 import b64encode

        return {"binary": b64encode(encode(text)).decode()}
    return {"text": text}


FORMATTERS: dict[str, Callable[[Plan, Request], str]] = {
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}
