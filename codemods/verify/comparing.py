"""Turns two sets of facts into differences, each said once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codemods.sequences import first_few
from codemods.verify import wording
from codemods.verify.facts import (
    BUILD_STEP,
    COMPILE_STEP,
    FOLDER,
    INSTALL_RULES,
    INTERFACE,
    LINK_STEP,
    REDEFINED,
    SOURCE,
    SOURCE_ORDER,
    Aspect,
    Facts,
    Thing,
    Value,
)
from codemods.verify.result import Difference

CATEGORIES = (
    *("configure", "target", "source", "macro", "include", "flag", "link", "custom command"),
    *("test", "install", "export", "file", "cache"),
)
# A step repeats what the File API says in better words. It is shown only where that says nothing.
_EXPLAINED_BY = {
    COMPILE_STEP: {"target", "source", "macro", "include", "flag"},
    LINK_STEP: {"target", "source", "link"},
    BUILD_STEP: {"target", "source", "link", "custom command"},
}


class _Change(NamedTuple):
    thing: Thing
    category: str
    phrase: str
    is_whole: bool = False
    """The thing itself came or went."""


def compare(old: Facts, new: Facts, show: wording.Show) -> list[Difference]:
    changes = _without_consequences(list(_changes(old, new, show)))
    sources: dict[str, set[str]] = defaultdict(set)
    variants = set()
    for thing in old.keys() & new.keys():
        if thing.noun in (SOURCE, COMPILE_STEP) and old[thing]:
            sources[thing.noun + thing.target].add(thing.name)
        elif thing.noun == "target":
            variants.add(thing.variant)

    places: dict[tuple[str, str, str, str], list[Thing]] = defaultdict(list)
    for thing, category, phrase, is_whole in changes:
        name = f"{thing.noun} {show(thing.name)}"
        if is_whole:
            phrase = f"{thing.noun if thing.noun == 'target' else name} {phrase}"
        elif thing.name and thing.noun not in ("target", SOURCE, COMPILE_STEP, INTERFACE):
            phrase = f"{name}: {phrase}"
        per_file = thing.noun if thing.noun in (SOURCE, COMPILE_STEP) and not is_whole else ""
        places[category, phrase, thing.target, per_file].append(thing)

    targets: dict[tuple[str, str], set[str]] = defaultdict(set)
    for (category, phrase, target, per_file), things in places.items():
        names, seen_in = {thing.name for thing in things}, {thing.variant for thing in things}
        if per_file and names != sources[per_file + target]:
            phrase += f" for {_some(show(name).removeprefix('<source>/') for name in names)}"
        if seen_in != variants and any(seen_in):
            phrase += f" in {_some(filter(None, seen_in))}"
        targets[category, phrase].add(target)
    differences = [
        Difference(category, phrase, tuple(sorted(filter(None, names))))
        for (category, phrase), names in targets.items()
    ]
    return sorted(differences, key=lambda d: (CATEGORIES.index(d.category), d.targets))


def _some(names: Iterable[str]) -> str:
    return first_few(sorted(names), 3)


def _changes(old: Facts, new: Facts, show: wording.Show) -> Iterator[_Change]:
    said: dict[tuple[Aspect, Value, Value], list[str]] = {}
    for thing in sorted(t for t in old.keys() | new.keys() if old.get(t) != new.get(t)):
        if thing.noun == INSTALL_RULES:
            before, after = old.get(thing, {}), new.get(thing, {})
        elif thing in old and thing in new:
            before, after = old[thing], new[thing]
        else:
            if thing.noun != FOLDER or old.get(thing) or new.get(thing):
                phrase = "was removed" if thing in old else "was added"
                yield _Change(thing, thing.category, phrase, is_whole=True)
            continue
        for aspect in {**before, **after}:
            one, two = before.get(aspect, ()), after.get(aspect, ())
            if aspect == REDEFINED:
                one, two = (), tuple(name for name in two if name not in one)
            elif aspect == SOURCE_ORDER:
                common = set(one) & set(two)
                one, two = (tuple(name for name in value if name in common) for value in (one, two))
            if one != two and (aspect.shape != "shared" or (one and two)):
                if (aspect, one, two) not in said:
                    phrases = wording.changes(aspect, one, two, show)
                    said[aspect, one, two] = phrases or [f"{aspect.noun} changed"]
                for phrase in said[aspect, one, two]:
                    yield _Change(thing, aspect.category or thing.category, phrase)


def _without_consequences(changes: list[_Change]) -> list[_Change]:
    whole_targets = {c.thing.target for c in changes if c.is_whole and c.thing.noun == "target"}
    explained: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        if change.thing.noun not in _EXPLAINED_BY:
            explained[change.thing.target].add(change.category)
    renames_output = any(change.phrase.startswith("output file") for change in changes)

    def is_consequence(thing: Thing) -> bool:
        if thing.target in whole_targets:
            return thing.noun != "target"
        if thing.noun not in _EXPLAINED_BY:
            return False
        if not thing.target:
            # These gather targets or tests, as `all` and `test_prep/all` do.
            is_for_tests = "test" in explained[""] and "test" in thing.name
            is_for_install = "install" in explained[""] and "install" in thing.name
            return bool(whole_targets) or renames_output or is_for_tests or is_for_install
        return not explained[thing.target].isdisjoint(_EXPLAINED_BY[thing.noun])

    return [change for change in changes if not is_consequence(change.thing)]
