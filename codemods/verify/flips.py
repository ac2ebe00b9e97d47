"""The other values at which renamed options are tried."""

from typing import NamedTuple

from codemods.language.conditions import is_false
from codemods.verify.reading.file_api import CacheEntry
from codemods.verify.renames import Cache, Renames

_BOOLEAN_WORDS = ("ON", "YES", "TRUE", "OFF", "NO", "FALSE")


class Flip(NamedTuple):
    """A renamed option at another value than it had."""

    old: str
    new: str
    value: str
    has_alias: bool
    """Whether the old name should work in the new tree."""


def flips_for(renames: Renames, cache: Cache, preset: str | None) -> list[Flip]:
    """`cache` is the old tree's."""
    flips = []
    for old, new in sorted(renames.made.items()):
        has_alias = renames.still_works(old, preset)
        if new in cache:
            continue  # The option had its new name before, as in a library that this project uses.
        if old in cache:
            flips.append(Flip(old, new, _other_value(cache[old]), has_alias))
        elif has_alias:
            # It is not declared, or not in this configuration, so either may be its default.
            flips.append(Flip(old, new, "ON", has_alias))
            flips.append(Flip(old, new, "OFF", has_alias))
    return flips


def _other_value(entry: CacheEntry) -> str:
    for choice in entry.properties.get("STRINGS", "").split(";"):
        if choice and choice != entry.value:
            return choice
    if entry.type == "BOOL" or entry.value.upper() in _BOOLEAN_WORDS:
        return "ON" if is_false(entry.value) else "OFF"
    if entry.value.isdecimal():
        return "0" if entry.value == "1" else str(int(entry.value) + 1)
    return "other"  # As a path it is relative, and so stays in the scratch folder.


def grouped(flips: list[Flip]) -> list[tuple[Flip, ...]]:
    """Those that share a run. What is turned off would hide the code that others turn on."""
    groups: dict[str, list[Flip]] = {"ON": [], "OFF": [], "text": []}
    for flip in flips:
        groups[flip.value if flip.value in groups else "text"].append(flip)
    return [tuple(group) for group in groups.values() if group]
