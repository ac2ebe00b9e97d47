"""Turns two sets of facts into differences, each said once."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from codemods.rules.findings import Finding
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


class Change(NamedTuple):
    thing: Thing
    aspect: Aspect | None
    """None if the thing itself came or went."""
    phrase: str
    digest: int = 0
    """Of the new value, where the phrase may not say it all."""
    policies: tuple[str, ...] = ()
    causes: tuple[Finding, ...] = ()

    @property
    def category(self) -> str:
        return (self.aspect and self.aspect.category) or self.thing.category

    @property
    def place(self) -> tuple[Thing, Aspect | None]:
        return self.thing, self.aspect


def differences_of(
    changes: list[Change], old: Facts, new: Facts, show: wording.Show
) -> list[Difference]:
    sources: dict[str, set[str]] = defaultdict(set)
    variants = set()
    for thing in old.keys() & new.keys():
        if thing.noun in (SOURCE, COMPILE_STEP) and old[thing]:
            sources[thing.noun + thing.target].add(thing.name)
        elif thing.noun == "target":
            variants.add(thing.variant)

    places: dict[tuple[Difference, str, str], list[Thing]] = defaultdict(list)
    for change in _without_consequences(changes):
        thing, phrase = change.thing, change.phrase
        name = f"{thing.noun} {show(thing.name)}"
        if not change.aspect:
            phrase = f"{thing.noun if thing.noun == 'target' else name} {phrase}"
        elif thing.name and thing.noun not in ("target", SOURCE, COMPILE_STEP, INTERFACE):
            phrase = f"{name}: {phrase}"
        per_file = thing.noun if thing.noun in (SOURCE, COMPILE_STEP) and change.aspect else ""
        kind = Difference(change.category, phrase, causes=change.causes, policies=change.policies)
        places[kind, thing.target, per_file].append(thing)

    targets: dict[Difference, set[str]] = defaultdict(set)
    for (kind, target, per_file), things in places.items():
        names, seen_in = {thing.name for thing in things}, {thing.variant for thing in things}
        phrase = kind.message
        if per_file and names != sources[per_file + target]:
            phrase += f" for {_some(show(name).removeprefix('<source>/') for name in names)}"
        if seen_in != variants and any(seen_in):
            phrase += f" in {_some(filter(None, seen_in))}"
        targets[kind._replace(message=phrase)].add(target)
    differences = [
        kind._replace(targets=tuple(sorted(filter(None, names)))) for kind, names in targets.items()
    ]
    return sorted(differences, key=lambda d: (CATEGORIES.index(d.category), d.targets))


def _some(names: Iterable[str]) -> str:
    return first_few(sorted(names), 3)


def changes_between(old: Facts, new: Facts, show: wording.Show) -> list[Change]:
    changes = []
    said: dict[tuple[Aspect, Value, Value], list[str]] = {}
    for thing in sorted(t for t in old.keys() | new.keys() if old.get(t) != new.get(t)):
        if thing.noun == INSTALL_RULES:
            before, after = old.get(thing, {}), new.get(thing, {})
        elif thing in old and thing in new:
            before, after = old[thing], new[thing]
        else:
            if thing.noun != FOLDER or old.get(thing) or new.get(thing):
                phrase = "was removed" if thing in old else "was added"
                changes.append(Change(thing, None, phrase, hash(tuple(new.get(thing, {}).items()))))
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
                for text in said[aspect, one, two]:
                    digest = 0 if _says_it_all(aspect, text) else hash(two)
                    changes.append(Change(thing, aspect, text, digest))
    return changes


def _says_it_all(aspect: Aspect, phrase: str) -> bool:
    """If so, the change is the same whatever else changes in that value, as other lines may."""
    if aspect.shape == "lines":
        return "`" in phrase and "..." not in phrase
    return aspect.shape in ("set", "list")


def _without_consequences(changes: list[Change]) -> list[Change]:
    whole_targets = {c.thing.target for c in changes if not c.aspect and c.thing.noun == "target"}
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
