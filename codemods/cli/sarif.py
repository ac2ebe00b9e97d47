"""The report as SARIF 2.1.0, with what GitHub's code scanning requires."""

import os
from base64 import b64encode
from functools import cache
from pathlib import Path
from textwrap import shorten
from typing import Any
from urllib.parse import quote

from codemods.cli.formats import details_of
from codemods.cli.terminal import printable, shown_from_top
from codemods.cst.nodes import Lines, Position, decode, encode
from codemods.engine.plan import Plan
from codemods.errors import FileError
from codemods.project.edits import Edit, in_order
from codemods.project.file_search import read_text
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.version import __version__

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_DESCRIPTION = 1024


def sarif_report(plan: Plan) -> dict[str, Any]:
    rules = list(map(_rule, plan.rules))
    driver = {"name": "cmake-codemod", "version": __version__, "rules": rules}
    invocation = {
        "executionSuccessful": not plan.errors,
        "toolExecutionNotifications": [_item("error", error) for error in plan.errors],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": _results(plan),
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: type[Rule]) -> dict[str, Any]:
    summary = {"text": _escaped(shorten(rule.summary(), _LONGEST_DESCRIPTION))}
    manual = _escaped(rule.manual())
    return {
        "id": rule.name,
        "name": rule.name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {"text": manual, "markdown": manual},
        "defaultConfiguration": {"enabled": rule.is_default and not rule.job},
    }


def _results(plan: Plan) -> list[dict[str, Any]]:
    originals = {change.path: change.before or b"" for change in plan.changes}

    @cache
    def text_of(path: Path) -> str:
        return decode(originals[path]) if path in originals else read_text(str(path))

    @cache
    def lines_of(path: Path) -> Lines:
        return Lines(text_of(path))

    @cache
    def widths_of(path: Path) -> dict[int, int]:
        lines = text_of(path).removeprefix("\ufeff").split("\n")
        return {number: len(line.rstrip("\r")) for number, line in enumerate(lines, 1)}

    def replacement(edit: Edit) -> dict[str, Any]:
        start, end = map(lines_of(edit.path).position, (edit.start, edit.end))
        return {"deletedRegion": _region(start, end), "insertedContent": _content(edit.text)}

    def result(finding: Finding) -> dict[str, Any]:
        # A finding has no end of its own, and takes the rest of its line.
        width = max(widths_of(finding.path).get(finding.line, 0), finding.column - 1)
        level = "warning" if finding.fixed or finding.fails_check else "note"
        item = {"ruleId": finding.rule, **_item(level, finding, Position(finding.line, width + 1))}
        by_file: dict[Path, list[Any]] = {}
        for edit in in_order(finding.edits):
            by_file.setdefault(edit.path, []).append(replacement(edit))
        if by_file:
            changes = [
                {"artifactLocation": _artifact(p), "replacements": r} for p, r in by_file.items()
            ]
            item["fixes"] = [{"description": item["message"], "artifactChanges": changes}]
        return item | ({"properties": details} if (details := details_of(finding)) else {})

    return list(map(result, plan.findings))


def _item(level: str, item: Finding | FileError, end: Position | None = None) -> dict[str, Any]:
    region = _region(Position(item.line, item.column), end)
    location = {"physicalLocation": {"artifactLocation": _artifact(item.path), "region": region}}
    message = {"text": _escaped(printable(item.message))}
    return {"level": level, "message": message, "locations": [location]}


def _region(start: Position, end: Position | None) -> dict[str, int]:
    region = {"startLine": start.line, "startColumn": start.column}
    return region | ({"endLine": end.line, "endColumn": end.column} if end else {})


def _artifact(path: Path) -> dict[str, str]:
    name = shown_from_top(path)
    return {"uri": path.as_uri() if os.path.isabs(name) else quote(os.fsencode(name))}


def _escaped(text: str) -> str:
    """A single brace belongs to a placeholder (section 3.11.5)."""
    return text.replace("{", "{{").replace("}", "}}")


def _content(text: str) -> dict[str, str]:
    """JSON cannot hold bytes that are not UTF-8 as text."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return {"binary": b64encode(encode(text)).decode()}
    return {"text": text}
