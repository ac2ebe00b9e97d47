"""What the renames of one run have in common."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from codemods.project.edits import Edit
from codemods.project.project import Project
from codemods.rules.findings import Fix, SharedEdits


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


def bind(fixes: dict[str, Fix], together: Iterable[Collection[str]]) -> dict[str, list[str]]:
    """Gives the fixes that only go together the same edits. Returns each name's partners."""
    groups = {name: frozenset([name]) for name in fixes}
    for names in together:
        joined = frozenset().union(*(groups[name] for name in names))
        groups |= dict.fromkeys(joined, joined)
    for group in {group for group in groups.values() if len(group) > 1}:
        parts = [fixes[name] for name in sorted(group)]
        shared = [SharedEdits(edit for part in parts for edit in part.edits)]
        shared += dict.fromkeys(edits for part in parts for edits in part.shared)
        for name in group:
            fixes[name] = fixes[name]._replace(shared=tuple(shared))
    return {name: sorted(group - {name}) for name, group in groups.items()}
