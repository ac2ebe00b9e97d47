"""Writes the rules' pages, the table of policies and the README's picture.

Run it as: .venv/bin/python scripts/make_docs.py
"""

import io
import re
from pathlib import Path

from rich.console import Console

import codemods
from codemods.cli.diff_view import show_diff
from codemods.engine.registry import built_in_rules
from codemods.language.policies import introduced_in
from codemods.rules.minimum_version.policy_table import all_rows

REPOSITORY = Path(__file__).resolve().parent.parent

ABOUT_POLICIES = """\
# Policies

What [`--target-version`](upgrading.md) looks for when it switches a policy on. A policy that is not
set counts as OLD.

| Outcome | Meaning |
| --- | --- |
| an edit | It keeps the build. Where it cannot be made, the command is a doubt. |
| doubt | The build may change, so the command keeps the old behaviour. |
| doubt, or `--verify` | The same, but a comparison of the builds can settle it. |
| stops | The build would break, so the command keeps the old behaviour. |
| announced | It is taken to be harmless, and is named once. Under an explicit OLD it is a doubt. |
| reported | Nothing changes but a warning of CMake's. |

Variables are followed to the text that the project gives them. Text that comes from a user, a
package or a program is taken to be ordinary, such as a number where an index is due, unless the
project asks for OLD.

The last rows are no policies: those modules of CMake's look at the minimum version itself.

| Policy | CMake | Change | Felt by | Outcome |
| --- | --- | --- | --- | --- |
"""
OUTCOMES = {"breaks": "stops", "effect": "announced", "warns": "reported", "report": "reported"}


def policies_page():
    page = ABOUT_POLICIES
    for row in all_rows():
        since = ".".join(map(str, introduced_in(row.policy)))
        change = re.sub(r"\S*[<$*][^\s,]*", r"`\g<0>`", row.change)
        cells = [row.policy, since, change, felt_by(row), outcome(row)]
        page += f"| {' | '.join(cells)} |\n"
    return page


def felt_by(row):
    if row.harmless:
        return f"nothing: {row.harmless}"
    if row.felt_by:
        return row.felt_by
    commands = [f"{name}({verb})" for name, _, verb in (c.partition(" ") for c in row.commands)]
    text = " with ".join(either(names) for names in (commands, row.words, row.modules) if names)
    if row.matching:
        text += ", in some forms"
    if row.only_with:
        needed = [either(words.split("|")) for words in row.only_with]
        text += f", if the project names {' and '.join(needed)}"
    if row.unless_with:
        text += f", unless the project names {either(row.unless_with)}"
    if row.unless_set:
        text += f", unless `{row.unless_set}` is set"
    return text


def either(names):
    *others, last = [f"`{name}`" for name in names]
    return f"{', '.join(others)} or {last}" if others else last


def outcome(row):
    if row.rule:
        return f"[`{row.rule}`](rules/{row.rule}.md)"
    if row.edit or row.harmless:
        return row.edit
    return OUTCOMES.get(row.verdict, "doubt, or `--verify`" if row.visible else "doubt")


def picture():
    """A dry run on the example."""
    example = REPOSITORY / "example"
    plan = codemods.run(example, codemods.Settings(prefix="DEMO_"))
    console = Console(file=io.StringIO(), record=True, width=92, force_terminal=True)
    show_diff(console, plan.changes, plan.fixes, example)
    svg = console.export_svg(title="cmake-codemod apply --dry-run --prefix DEMO_", unique_id="run")
    # Without web fonts, and with its spaces kept by viewers that are no browser.
    return re.sub(r"\s*@font-face \{[^}]*\}", "", svg).replace(
        "<svg ", '<svg xml:space="preserve" '
    )


if __name__ == "__main__":
    for rule in built_in_rules():
        (REPOSITORY / f"docs/rules/{rule.name}.md").write_text(rule.manual(), encoding="utf-8")
    (REPOSITORY / "docs/policies.md").write_text(policies_page(), encoding="utf-8")
    (REPOSITORY / "docs/dry-run.svg").write_text(picture(), encoding="utf-8")
