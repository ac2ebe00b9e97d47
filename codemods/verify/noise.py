"""Sets aside what differs between two runs of one tree, such as a time or a random name."""

import re
from collections import Counter

from codemods.verify.facts import Aspect, Facts, Thing, Value

_SEPARATOR = re.compile(r"""([\s"'=;,()/]+)""")


def _shape(text: str) -> str:
    return re.sub(r"[A-Za-z0-9]+", "a", text)


def _shaped(thing: Thing) -> Thing:
    return thing._replace(name=_shape(thing.name))


def without_noise(
    control: Facts, repeat: Facts, first: Facts, after: Facts
) -> tuple[Facts, Facts, list[Thing]]:
    """`control` and `after` with the unstable parts made equal, and the things that have some.

    `control`, `repeat` and `first` are runs of the old tree; all but `first` share their paths
    with `after`.
    """
    fleeting = control.keys() - repeat.keys()
    # One random name explains one other, so more of its shape are a difference.
    shapes = Counter(map(_shaped, fleeting))
    surplus = Counter(map(_shaped, after.keys() - control.keys())) - shapes
    old = {thing: aspects for thing, aspects in control.items() if thing not in fleeting}
    new: Facts = {}
    unstable = set(fleeting)
    for thing, aspects in after.items():
        if thing not in old:
            if _shaped(thing) in surplus:
                new[thing] = aspects
            continue
        settled: dict[Aspect, Value] = {}
        for aspect, value in aspects.items():
            one, two, early = (run.get(thing, {}).get(aspect, ()) for run in (old, repeat, first))
            if one != two:
                unstable.add(thing)
                value = _settle(value, one, two, early)
            settled[aspect] = one if value == early else value
        new[thing] = settled
    return old, new, sorted(unstable)


def _settle(value: Value, one: Value, two: Value, early: Value) -> Value:
    if sorted(one) == sorted(two) == sorted(value):
        return one
    if not len(value) == len(one) == len(two):
        return value
    early = early if len(early) == len(one) else one
    return tuple(
        a if a != b and _fits(item, a, b, c) else item
        for item, a, b, c in zip(value, one, two, early, strict=True)
    )


def _fits(item: str, *samples: str) -> bool:
    """Whether `item` departs from the samples only in the words where they do from each other."""
    rows = [_SEPARATOR.split(text) for text in (item, *samples)]
    if len(set(map(len, rows))) > 1:
        return False
    return all(
        word in seen or (len(set(seen)) > 1 and _shape(word) in map(_shape, seen))
        for word, *seen in zip(*rows, strict=True)
    )
