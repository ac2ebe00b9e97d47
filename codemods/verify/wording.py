"""Says in words how one value became another."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from codemods.sequences import common_start
from codemods.verify.facts import Aspect, Value
from codemods.verify.reading.words import UNQUOTED

_LONGEST = 160
_CONTEXT = 40
_MOST_LINES = 5
_MOST_TO_ALIGN = 3000

Show = Callable[[str], str]


def changes(aspect: Aspect, old: Value, new: Value, show: Show) -> list[str]:
    """At least one phrase if the values differ."""
    noun = show(aspect.noun)
    if aspect.shape in ("value", "shared"):
        return [_change(noun, " ".join(map(_item(show), old)), " ".join(map(_item(show), new)))]
    if aspect.shape == "command":
        return [
            _change(noun, *(f"`{' '.join(map(_item(show), v))}`" * bool(v) for v in (old, new)))
        ]
    if aspect.shape == "set":
        return list(_set_changes(noun, old, new, _item(show)))
    if aspect.shape == "list":
        return list(_list_changes(noun, old, new, _item(show)))
    phrases = [
        _change(noun, *(f"`{show(line)}`" if line is not None else "" for line in pair))
        for removed, added in _hunks(old, new)
        for pair in zip_longest(removed, added)
    ]
    if len(phrases) > _MOST_LINES + 1:
        phrases[_MOST_LINES:] = [f"{len(phrases) - _MOST_LINES:,} more {noun}s differ"]
    return phrases


def _item(show: Show) -> Show:
    def spelled(item: str) -> str:
        bare = re.sub(r" \((system|undefined|order only)\)$", "", item.removesuffix(UNQUOTED))
        needs_quotes = not bare or (re.search(r"\s", bare) and '"' not in bare)
        return show(f'"{bare}"{item[len(bare) :]}' if needs_quotes else item)

    return spelled


def _change(noun: str, old: str, new: str) -> str:
    if old and new:
        old, new = _around_difference(old, new)
        return f"{noun} {old} became {new}"
    text = old or new
    text = text if len(text) <= 2 * _LONGEST else text[: 2 * _LONGEST] + "..."
    return f"{noun} {text} was {'removed' if old else 'added'}"


def _around_difference(old: str, new: str) -> tuple[str, str]:
    if max(len(old), len(new)) <= _LONGEST:
        return old, new
    same = common_start(old, new)
    start = max(same - _CONTEXT, 0)
    tail = max(common_start(old[same:][::-1], new[same:][::-1]) - _CONTEXT, 0)

    def cut(text: str) -> str:
        end = min(len(text) - tail, start + 2 * _LONGEST)
        return "..." * (start > 0) + text[start:end] + "..." * (end < len(text))

    return cut(old), cut(new)


def _set_changes(noun: str, old: Value, new: Value, show: Show) -> Iterator[str]:
    removed, added = sorted(set(old) - set(new)), sorted(set(new) - set(old))
    by_name = {item.partition("=")[0]: item for item in added}
    for item in removed:
        partner = by_name.pop(item.partition("=")[0], None)
        if partner is not None:
            added.remove(partner)
        yield _change(noun, show(item), "" if partner is None else show(partner))
    yield from (_change(noun, "", show(item)) for item in added)


def _list_changes(noun: str, old: Value, new: Value, show: Show) -> Iterator[str]:
    hunks = list(_hunks(old, new))
    if Counter(old) == Counter(new):
        moved = {item for removed, _ in hunks for item in removed}
        spots = [i for i, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]
        one, two = (" ".join(map(show, v[spots[0] : spots[-1] + 1])) for v in (old, new))
        if len(one) > _LONGEST:
            yield f"{noun} order changed: {', '.join(map(show, sorted(moved)))[:_LONGEST]} moved"
        else:
            yield f"{noun} order {one} became {two}"
        return
    for removed, added in hunks:
        if removed and added and len(removed) != len(added):
            yield _change(noun, " ".join(map(show, removed)), " ".join(map(show, added)))
        else:
            for pair in zip_longest(removed, added):
                yield _change(noun, *("" if item is None else show(item) for item in pair))


def _hunks(old: Value, new: Value) -> Iterator[tuple[Value, Value]]:
    start = common_start(old, new)
    tail = common_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - tail], new[start : len(new) - tail]
    if len(old) + len(new) > _MOST_TO_ALIGN:  # Aligning takes quadratic time.
        in_old, in_new = set(old), set(new)
        removed = tuple(item for item in old if item not in in_new)
        added = tuple(item for item in new if item not in in_old)
        yield (removed, added) if removed or added else (old[:1], new[:1])
        return
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield old[i:j], new[k:m]
