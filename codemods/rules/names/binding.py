"""Renames that are right only together."""

from collections import defaultdict
from collections.abc import Sequence

from codemods.rules.findings import Fix, SharedEdits


def bind(fixes: dict[str, Fix], together: Sequence[set[str]]) -> dict[str, set[str]]:
    """Has each fix bring those that it only goes together with, and returns their names."""
    alone = dict(fixes)
    partners: dict[str, set[str]] = defaultdict(set)
    for names in together:
        parts = [alone[name] for name in sorted(names)]
        shared = [SharedEdits(edit for part in parts for edit in part.edits)]
        shared += dict.fromkeys(group for part in parts for group in part.shared)
        for name in names:
            fixes[name] = fixes[name]._replace(shared=(*fixes[name].shared, *shared))
            partners[name] |= names
    return partners
