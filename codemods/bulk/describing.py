"""Puts a plan into words: its row, its commit messages and its pull request."""

import os
import textwrap
from pathlib import Path

from codemods.bulk import sections
from codemods.bulk.planning import RuleChanges
from codemods.bulk.rows import Count, Remark, Row
from codemods.engine.plan import Plan
from codemods.markdown import bullets, code, one_line, plain, table

_WIDTH = 72
_MOST_FILES = 20
# A forge limits the size of a pull request's text. The commit message has the whole table.
_MOST_ITEMS, _MOST_RENAMES = 50, 300


def fill_row(row: Row, plan: Plan) -> None:
    def name(path: Path) -> str:
        return Path(os.path.relpath(path, plan.base)).as_posix()

    row.counts, row.left = {}, []
    for finding in plan.findings:
        count = row.counts.setdefault(finding.rule, Count())
        if finding.fixed:
            count.fixed += 1
        else:
            count.left += 1
            place = name(finding.path), finding.line, finding.column
            row.left.append(Remark(*place, finding.text, finding.rule))
    row.errors = [Remark(name(e.path), e.line, e.column, e.message) for e in plan.errors]
    row.changed = [name(change.path) for change in plan.changes]
    row.renames = {fix.rename.old: fix.rename.new for fix in plan.fixes if fix.rename}
    row.held_by = sorted({finding.details.get("policy", finding.rule) for finding in plan.held})
    if not plan.files_checked:
        row.notes.append("There is no CMake file to rewrite.")


def errors_in_brief(row: Row) -> str:
    first, *others = row.errors
    more = f" (and {len(others):,} more)" if others else ""
    return f"{first.path}:{first.line}:{first.column}: {first.message}{more}"


def subject(step: RuleChanges) -> str:
    text = _heading(step)
    if step.target_version and f"CMake {step.target_version}" not in text:
        return f"CMake {step.target_version} upgrade: {_lowered(text)}"
    return text


def _heading(step: RuleChanges) -> str:
    return one_line(step.rule.describe(step.fixes).subject)


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]


def _title(row: Row, steps: list[RuleChanges]) -> str:
    target = next((step.target_version for step in steps if step.target_version), None)
    others = [step for step in steps if not step.target_version]
    upgrade = [f"Upgrade {'toward' if row.held_by else 'to'} CMake {target}"] if target else []
    parts = [*upgrade, *map(_heading, others)]
    if len("; ".join(parts)) > _WIDTH:
        names = ", ".join(step.rule.name for step in others)
        parts = [*upgrade, f"Refactor the CMake files ({names})"]
    return "; ".join([parts[0], *map(_lowered, parts[1:])])


def commit_message(step: RuleChanges) -> str:
    paragraphs = [subject(step), *map(_wrapped, _reasons(step))]
    if renames := _renames(step):
        width = max(map(len, renames))
        paragraphs.append("\n".join(f"    {old:{width}} -> {new}" for old, new in renames.items()))
    paragraphs.append(f"{_extent(step)}:")
    paragraphs.append(textwrap.indent(bullets(_files(step), _MOST_FILES), "  "))
    paragraphs.append(f"Made by cmake-codemod, with the rule {step.rule.name}.")
    return "\n\n".join("\n".join(map(one_line, text.split("\n"))) for text in paragraphs)


def pull_request(row: Row, steps: list[RuleChanges]) -> tuple[str, str]:
    """The title, and the body in Markdown."""
    parts = ["This branch was made by cmake-codemod, with one commit for each rule."]
    if row.held_by:
        parts[0] += f" The job is held by {plain(', '.join(row.held_by))}: see below."
    for step in steps:
        parts += [f"## {plain(_heading(step))}", *_reasons(step)]
        if pairs := [(code(old), code(new)) for old, new in _renames(step).items()]:
            parts.append(table(("Old name", "New name"), pairs[:_MOST_RENAMES]))
            if len(pairs) > _MOST_RENAMES:
                parts.append("The commit message lists the other names.")
        parts += [f"{_extent(step)}:", bullets(list(map(code, step.files)), _MOST_FILES)]
    parts.append("## Verification")
    if row.verification:
        parts += sections.verification(row.verification, _MOST_ITEMS)
    else:
        parts.append("The change was not verified with CMake.")
    if row.left:
        parts += ["## Left for a person", sections.remarks(row.left, _MOST_ITEMS)]
    return _title(row, steps), "\n\n".join(parts) + "\n"


def _reasons(step: RuleChanges) -> list[str]:
    return list(step.rule.describe(step.fixes).paragraphs)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _renames(step: RuleChanges) -> dict[str, str]:
    return dict(sorted((fix.rename.old, fix.rename.new) for fix in step.fixes if fix.rename))


def _files(step: RuleChanges) -> list[str]:
    return [one_line(name) + " (removed)" * (text is None) for name, text in step.files.items()]


def _extent(step: RuleChanges) -> str:
    changes, files = len(step.fixes), len(step.files)
    return f"{changes:,} change{'s' * (changes != 1)} in {files:,} file{'s' * (files != 1)}"
