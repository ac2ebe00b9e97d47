"""Renames that are right only together."""

from collections.abc import Collection, Iterable

from codemods.rules.findings import Fix, SharedEdits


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
