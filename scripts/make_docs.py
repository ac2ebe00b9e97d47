"""Writes the rules' pages and the README's picture: .venv/bin/python scripts/make_docs.py"""

import io
import re
from pathlib import Path

from rich.console import Console

import codemods
from codemods.cli.diff_view import show_diff
from codemods.engine.registry import built_in_rules

REPOSITORY = Path(__file__).resolve().parent.parent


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
    (REPOSITORY / "docs/dry-run.svg").write_text(picture(), encoding="utf-8")
