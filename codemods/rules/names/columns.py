"""Keeps arguments and comments aligned when names change their length."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from codemods.project.edits import Edit
from codemods.project.project import Project


def keep_columns(project: Project, rule: str, edits: Mapping[str, list[Edit]]) -> None:
    """Adds to each old name's edits the spacing of the columns that they disturb."""
    old_names: dict[Path, dict[Edit, str]] = defaultdict(dict)
    for old, found in edits.items():
        for edit in found:
            if edit.end > edit.start and edit.text and "\n" not in edit.text:
                old_names[edit.path][edit] = old
    for file in project.files:
        if names := old_names.get(file.path):
            for edit, spacing in file.keep_columns(names, rule).items():
                edits[names[edit]] += spacing
