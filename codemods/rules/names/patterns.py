"""Renames that replace a prefix: `OLD_*=NEW_*`."""

from collections.abc import Collection, Mapping

from codemods.language.variables import cmake_owns


def is_pattern(old: str, new: str) -> bool:
    return old.endswith("*") and new.endswith("*")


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
