"""Pairs of names as a user gives them, also as `OLD_*=NEW_*`."""

import re
from collections.abc import Collection, Iterable, Mapping

from codemods.errors import UsageError
from codemods.language.variables import cmake_owns


def is_pattern(old: str, new: str) -> bool:
    return old.endswith("*") and new.endswith("*")


def refuse_invalid_pattern(old: str, new: str) -> None:
    if not (is_pattern(old, new) and re.fullmatch(r"[\w.+-]*\*" * 2, old + new)):
        raise UsageError(f"'{old}={new}' needs one * at the end of each name")


def refuse_merging(renames: Iterable[tuple[str, str]]) -> None:
    targets: dict[str, str] = {}
    for old, new in renames:
        if targets.setdefault(new, old) != old:
            raise UsageError(f"{targets[new]} and {old} cannot both be renamed to {new}")


def expanded(renames: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    """A name that is spelled out wins over a pattern, and a longer pattern over a shorter."""
    patterns = {old[:-1]: new[:-1] for old, new in renames.items() if is_pattern(old, new)}
    plain = {old: new for old, new in renames.items() if not is_pattern(old, new)}
    found = {}
    for old in sorted(patterns, key=len):
        new = patterns[old]
        for name in names:
            is_done = name in plain.values() or (new.startswith(old) and name.startswith(new))
            if name.startswith(old) and not is_done and (cmake_owns(old) or not cmake_owns(name)):
                found[name] = new + name[len(old) :]
    return found | plain
