"""What a rename means for the `-D` arguments and the cache of each side."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from codemods.engine.rename_maps import ByKind
from codemods.language.conditions import is_false
from codemods.project.listfile import Listfile
from codemods.rules.findings import RemovedOption
from codemods.rules.rename_options.aliases import tables_in
from codemods.verify.facts import Aspect, Facts, Thing
from codemods.verify.old_names import OldNames
from codemods.verify.reading.file_api import CacheEntry
from codemods.verify.trees.tree import Tree, is_preset_file

_WORD = re.compile(r"[\w.+-]+")
_REFERENCE = re.compile(r"\$(?:CACHE)?\{([\w.+-]+)\}")
_ALIAS_TARGET = re.compile(r"([\w.+-]+)\s+ALIAS\s")
_NAME_IN_HELP = re.compile(r"-D|\w+")
_SET_FROM_OUTSIDE = re.compile(
    r"^(No help, variable specified on the command line\.|Set from \S+|\S+ is renamed to \S+)$"
)
_BOOLEAN_WORDS = ("1", "ON", "YES", "TRUE", "Y", "0", "OFF", "NO", "FALSE", "N")

Cache = Mapping[str, CacheEntry]


def name_in(define: str) -> str:
    return re.split("[:=]", define)[0]


def _aliases(tree: Tree) -> dict[str, tuple[str, bool]]:
    """For each old name in an alias table, the new name and whether the old one still works."""
    return {
        row.words[0]: (row.words[1], not table.stops_cmake)
        for name, text in tree.texts.items()
        for table in tables_in(Listfile(tree.root / name, text=text))
        for row in table.rows
    }


def _names_in_use(names: Mapping[str, str], before: Tree) -> Mapping[str, str]:
    """Of several earlier names of one thing, only the one that the old tree goes by."""
    counts = Counter(names.values())
    if len(counts) == len(names):
        return names
    kept_as_aliases = {*_aliases(before), *_ALIAS_TARGET.findall(before.code)}
    in_use = set(_WORD.findall(before.code)) - kept_as_aliases
    return {old: new for old, new in names.items() if counts[new] == 1 or old in in_use}


def _names_read(tree: Tree, names: set[str]) -> set[str]:
    """Those of `names` that the tree may take a value from, and does not merely set or print."""
    read: set[str] = set()
    for path, text in tree.texts.items():
        if not names or names.isdisjoint(_WORD.findall(text)):
            continue
        for site in Listfile(tree.root / path, text=text).sites:
            read.update(_REFERENCE.findall(" ".join(site.words)))
            if site.name in ("set", "unset"):
                read.update(site.words[1:])
            elif not site.name.endswith(("message", "_definitions", "_feature_info")):
                read.update(site.words)
    return names & read


class Renames:
    def __init__(
        self,
        before: Tree,
        after: Tree,
        by_kind: ByKind,
        removed: Sequence[RemovedOption],
        *,
        is_by_hand: bool,
    ) -> None:
        self._removed = removed
        by_kind = {kind: _names_in_use(names, before) for kind, names in by_kind.items()}
        given = by_kind.get("option", {})
        self._variables = by_kind.get("variable", {})
        self.old_names = OldNames(by_kind.get("target", {}), self._variables)
        earlier, now = _aliases(before), _aliases(after)
        self.names = {old: new for old, (new, _) in now.items() if old not in earlier} | {**given}
        # Both sides get one spelling, also of two names that are swapped.
        self._in_help = dict(self.names)
        for names in by_kind.values():
            for old, new in names.items():
                self._in_help[old] = min(old, new) if names.get(new) == old else new
        old_words, words = (
            set(_WORD.findall(tree.code)) if self.names else set() for tree in (before, after)
        )
        # A map may hold names that only one project of several has, or that were renamed before.
        self.made = {}
        for old, new in self.names.items():
            # A wrapper may compute the new name, so a plan is taken at its word.
            if not is_by_hand or new in words or old not in words:
                self.made[old] = new
        self._old_names = {
            new: old for old, new in self.made.items() if old in old_words or new not in old_words
        }
        self._aliased = {old for old in self.made if old in now and now[old][1]}
        without_row = self.made.keys() - now.keys() - earlier.keys()
        if is_by_hand:
            self._aliased |= _names_read(after, without_row)
        if self._aliased & (now.keys() - earlier.keys()):
            # Where a change adds rows to the table, a name without one has lost its alias.
            self._aliased |= _names_read(before, without_row)
        self._retired = {
            old: new for old, (new, _) in earlier.items() if not (old in now and now[old][1])
        }
        presets = (text for name, text in after.texts.items() if is_preset_file(name))
        self._in_presets = set(_WORD.findall(" ".join(presets)))

    def still_works(self, old: str, preset: str | None) -> bool:
        """A preset that sets the new name overrides the old one."""
        return old in self._aliased and not (preset and self.names[old] in self._in_presets)

    def for_before(self, defines: Sequence[str]) -> list[str]:
        defines = _respelled(defines, self._retired, respelled_win=False)
        return _respelled(defines, self._old_names, respelled_win=True)

    def for_after(self, defines: Sequence[str], preset: str | None) -> list[str]:
        unread = {option.name for option in self._removed if not option.is_still_read}
        defines = [define for define in defines if name_in(define) not in unread]
        names = {old: new for old, new in self.made.items() if not self.still_works(old, preset)}
        defines = _respelled(defines, self._retired, respelled_win=False)
        return _respelled(defines, names, respelled_win=False)

    def cache_facts(
        self, before: Cache, after: Cache, defines: Sequence[str]
    ) -> tuple[Facts, Facts]:
        """Both caches under the new names."""
        given = set(map(name_in, defines))
        old_side, new_side = dict(before), dict(after)
        for option in self._removed:
            old_side.pop(option.name, None)
            new_side.pop(option.name, None)
        for old, new in self._variables.items():
            # Until CMP0102, `mark_as_advanced()` makes an empty entry for a normal variable.
            is_marked = old in before and before[old].type == "UNINITIALIZED"
            if is_marked and old not in after and new not in before:
                old_side[new] = old_side.pop(old)
        for old, new in self.names.items():
            is_given = not given.isdisjoint((old, new))
            if is_given and (old not in before or before[old].type == "UNINITIALIZED"):
                # Only the argument made these entries.
                old_side.pop(old, None)
                new_side.pop(old, None)
                if new not in before:
                    new_side.pop(new, None)
            elif old in before and new in after and new not in before:
                old_side[new] = old_side.pop(old)
                if old in after and (is_given or after[old].value == before[old].value):
                    del new_side[old]
            elif old in before and old not in after and new in before and new in after:
                # A library's user set the old name, and now makes the new entry in its own words.
                del old_side[old]
                old_side[new] = after[new]._replace(value=before[new].value)
        return self._facts(old_side), self._facts(new_side)

    def _facts(self, cache: Cache) -> Facts:
        facts: Facts = {}
        for name, entry in cache.items():
            said = " ".join(entry.properties.get("HELPSTRING", "").split())
            said = _SET_FROM_OUTSIDE.sub("", said)
            if self._in_help:
                said = _NAME_IN_HELP.sub(lambda word: self._in_help.get(word[0], word[0]), said)
            value = entry.value
            if entry.type == "BOOL" and value.upper() in _BOOLEAN_WORDS:
                value = "OFF" if is_false(value) else "ON"
            is_advanced = not is_false(entry.properties.get("ADVANCED", ""))
            facts[Thing("cache", "cache entry", name)] = {
                Aspect("value"): (value,),
                Aspect("type"): (entry.type,),
                Aspect("help"): (said,),
                Aspect("visibility"): ("advanced" if is_advanced else "normal",),
                Aspect("choices"): (entry.properties.get("STRINGS", ""),),
            }
        return facts


def _respelled(defines: Sequence[str], names: Mapping[str, str], respelled_win: bool) -> list[str]:
    """The last argument for a name wins, and the new name must win over the old."""
    kept = [define for define in defines if name_in(define) not in names]
    changed = [names[name] + d[len(name) :] for d in defines if (name := name_in(d)) in names]
    return kept + changed if respelled_win else changed + kept
