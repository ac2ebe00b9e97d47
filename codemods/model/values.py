"""The texts that an argument or a variable can have."""

import enum
import re
from collections.abc import Callable, Iterable
from itertools import product, starmap
from typing import NamedTuple

from codemods.model.patterns import LIST_HOLES, Hole, Pattern, remembered

Patterns = frozenset[Pattern]

_MOST_PATTERNS = 400
_LONGEST_TEXT = 4000
_NONE: Patterns = frozenset()
_BLANK: Patterns = frozenset({Pattern()})
_TOO_MANY: Patterns = frozenset({Pattern.of(Hole.MANY)})
_MAY_BE_BLANK = _BLANK | {Pattern.of(hole) for hole in Hole if hole < Hole.PATH}
_AS_ITEM: dict[str | Hole, Hole] = {
    Hole.MANY: Hole.ITEM,
    Hole.ANY: Hole.ITEM,
    Hole.GIVEN: Hole.GIVEN_ITEM,
}


class Doubt(enum.IntEnum):
    """What else a value may be, because of code that the model cannot see or follow."""

    NONE = 0
    ITEM = 1
    ANYTHING = 2


_UNSEEN_ITEMS: dict[Doubt, Patterns] = {
    Doubt.NONE: _NONE,
    Doubt.ITEM: frozenset({Pattern.of(Hole.GIVEN_ITEM)}),
    Doubt.ANYTHING: frozenset({Pattern.of(Hole.GIVEN)}),
}


class Value(NamedTuple):
    """One of `singles`; or a list of one of `firsts`, any of `middles`, and one of `lasts`.

    A list is thus described in constant space however many `if()` blocks add to it.
    """

    singles: Patterns = _NONE
    firsts: Patterns = _NONE
    middles: Patterns = _NONE
    lasts: Patterns = _NONE
    text: str | None = None
    """The only text that the patterns stand for, if there is just one."""
    doubt: Doubt = Doubt.NONE
    may_escape_semicolon: bool = False
    """Whether it has a backslash or a bracket, which can keep a semicolon from splitting."""

    @staticmethod
    @remembered
    def of(text: str) -> "Value":
        first, *later = map(Pattern.of, text.split(";"))
        may_escape_semicolon = "\\" in text or "[" in text or "]" in text
        if not later:
            return Value(frozenset({first}), text=text, may_escape_semicolon=may_escape_semicolon)
        middles, lasts = _capped(frozenset(later[:-1])), frozenset(later[-1:])
        return Value(
            _NONE,
            frozenset({first}),
            middles,
            lasts,
            text,
            may_escape_semicolon=may_escape_semicolon,
        )

    @staticmethod
    def one_of(patterns: Iterable[Pattern], doubt: Doubt = Doubt.NONE) -> "Value":
        singles = _capped(frozenset(patterns))
        text = next(iter(singles)).literal if len(singles) == 1 else None
        return Value(singles, text=text, doubt=doubt)

    @property
    def is_complete(self) -> bool:
        """False if code that the model cannot see or follow may give it another value."""
        return not self.doubt

    @property
    def is_known(self) -> bool:
        """Whether its `words` are all that it can hold."""
        return not self.doubt and len(self.words) == len(self.seen_items)

    @property
    def literal(self) -> str | None:
        """The text, if it is certain."""
        return None if self.doubt else self.text

    @property
    def items(self) -> Patterns:
        """The items that it can have, apart from empty ones.

        If it is not complete, one of them is wholly unknown, so a test of each cannot miss that.
        """
        return self.seen_items | _UNSEEN_ITEMS[self.doubt] if self.doubt else self.seen_items

    @property
    @remembered
    def seen_items(self) -> Patterns:
        """Those of `items` that the visible code gives it. They are a hint, and prove nothing."""
        return _without_blank(self._patterns)

    @property
    @remembered
    def words(self) -> frozenset[str]:
        """Those of `items` that are wholly known. It may have others."""
        return frozenset(word for item in self._patterns if (word := item.literal))

    @property
    def _patterns(self) -> Patterns:
        return self.singles.union(*self[1:4]) if any(self[1:4]) else self.singles

    @property
    def is_list(self) -> bool:
        """Whether the project itself can make it a list."""
        return bool(self.firsts)

    @property
    @remembered
    def may_be_list(self) -> bool:
        """False only if it is certain to have no semicolon."""
        is_open = self.doubt is Doubt.ANYTHING
        return self.is_list or is_open or not all(map(LIST_HOLES.isdisjoint, self.singles))

    @property
    def may_be_empty(self) -> bool:
        """False only if it is certain to have some text."""
        return bool(self.doubt) or not self.singles.isdisjoint(_MAY_BE_BLANK)

    @property
    @remembered
    def is_computed(self) -> bool:
        """Whether the project puts items into it that the model cannot work out."""
        return any(Hole.ANY in item or Hole.MANY in item for item in self._patterns)

    @property
    def has_escaped_semicolon(self) -> bool:
        ends = (item.end for item in self.firsts | self.middles)
        return self.may_escape_semicolon and any(end.endswith("\\") for end in ends)

    def fits(self, text: str) -> bool:
        """False only if it is certain not to be `text`."""
        if self.doubt is Doubt.ANYTHING or (self.doubt and ";" not in text):
            return True
        if self.text is not None:
            return text == self.text
        single, first, middle, last = map(_as_regex, self[:4])
        return bool(re.fullmatch(f"{single}|{first}(?:;{middle})*;{last}", text, re.DOTALL))

    @property
    def is_nothing(self) -> bool:
        """Whether no text fits, as in code that never runs."""
        return not (self.singles or self.firsts or self.doubt)

    @remembered
    def doubted(self, doubt: Doubt = Doubt.ANYTHING) -> "Value":
        return self if self.doubt >= doubt else self._replace(doubt=doubt)

    @remembered
    def either(self, other: "Value") -> "Value":
        if self is other or other.is_nothing:
            return self
        if self.is_nothing:
            return other
        return Value(
            _union(self.singles, other.singles),
            _union(self.firsts, other.firsts),
            _union(self.middles, other.middles),
            _union(self.lasts, other.lasts),
            self.text if self.text == other.text else None,
            max(self.doubt, other.doubt),
            self.may_escape_semicolon or other.may_escape_semicolon,
        )

    @remembered
    def followed_by(self, other: "Value") -> "Value":
        if self is EMPTY or other is EMPTY:
            return other if self is EMPTY else self
        if self.is_nothing or other.is_nothing:
            return NOTHING
        text = None if self.text is None or other.text is None else self.text + other.text
        doubt = max(self.doubt, other.doubt)
        return Value(
            _product(self.singles, other.singles),
            _union(self.firsts, _product(self.singles, other.firsts)),
            _union(_union(self.middles, other.middles), _product(self.lasts, other.firsts)),
            _union(other.lasts, _product(self.lasts, other.singles)),
            text if len(text or "") <= _LONGEST_TEXT else None,
            Doubt.ANYTHING if doubt and (self.may_be_list or other.may_be_list) else doubt,
            self.may_escape_semicolon or other.may_escape_semicolon,
        )

    def changed(self, change: Callable[[str], str]) -> "Value":
        """With a change to single characters applied."""
        singles, firsts, middles, lasts = (
            frozenset(pattern.changed(change) for pattern in patterns) for patterns in self[:4]
        )
        text = self.text and change(self.text)
        return Value(singles, firsts, middles, lasts, text, self.doubt, self.may_escape_semicolon)

    @remembered
    def without_empty_items(self) -> "Value":
        """The list of the arguments that it gives without quotes; empty if it gives none."""
        if not self.firsts:
            return self
        if self.text is not None and not self.may_escape_semicolon:
            return Value.of(";".join(filter(None, self.text.split(";")))).doubted(self.doubt)
        firsts, middles, lasts = map(_without_blank, self[1:4])
        loses_first, loses_last = (not p.isdisjoint(_MAY_BE_BLANK) for p in self[1:4:2])
        singles = self.singles
        if loses_first:
            singles = _union(singles, lasts)
        if loses_last:
            singles = _union(singles, firsts)
        if loses_first and loses_last:
            singles = _union(singles, middles | _BLANK)
        firsts = _union(firsts, middles) if loses_first else firsts
        lasts = _union(lasts, middles) if loses_last else lasts
        lists = (firsts, middles, lasts) if firsts and lasts else (_NONE, _NONE, _NONE)
        doubt = Doubt.ANYTHING if self._is_shielded else self.doubt
        return Value(singles, *lists, None, doubt, self.may_escape_semicolon)

    @property
    def _is_shielded(self) -> bool:
        if not (self.may_escape_semicolon and self.firsts):
            return self.may_escape_semicolon and self.singles >= ANY.singles
        texts = (item.filled("") for item in self._patterns)
        return self.has_escaped_semicolon or any(t.count("[") != t.count("]") for t in texts)

    @remembered
    def any_item(self) -> "Value":
        """One of its items, which may be an empty one."""
        if not self.may_be_list:
            return self
        patterns = self._patterns
        doubt = Doubt.ITEM if self.doubt or _may_be_cut(patterns) else Doubt.NONE
        items = [item if LIST_HOLES.isdisjoint(item) else _as_item(item) for item in patterns]
        value = Value.one_of(items, Doubt.ANYTHING if self._is_shielded else doubt)
        return value._replace(may_escape_semicolon=self.may_escape_semicolon)

    @remembered
    def some_items(self) -> "Value":
        """Any selection of its items, in any order."""
        if not self.may_be_list:
            return self if self.is_nothing else self.either(EMPTY)
        patterns = _capped(self._patterns)
        lists = (patterns if self.is_list else _NONE,) * 3
        is_open = self.doubt or self._is_shielded or _may_be_cut(patterns)
        doubt = Doubt.ANYTHING if is_open else Doubt.NONE
        return Value(_union(patterns, _BLANK), *lists, None, doubt, self.may_escape_semicolon)

    @remembered
    def without(self, patterns: Patterns) -> "Value":
        """Without these among its `singles`."""
        if self.singles.isdisjoint(patterns):
            return self
        singles = self.singles - patterns
        text = Value.one_of(singles).text if not self.firsts else None
        return self._replace(singles=singles, text=text)


def any_of(values: Iterable[Value]) -> Value:
    result = NOTHING
    for value in values:
        result = value if result is NOTHING else result.either(value)
    return result


def list_of(arguments: Iterable[tuple[Value, bool]]) -> Value:
    """The list of these arguments. Each has a flag that says whether an empty value is left out."""
    return _list_of(*arguments)


@remembered
def _list_of(*arguments: tuple[Value, bool]) -> Value:
    result, may_be_none = NOTHING, True
    for value, can_vanish in arguments:
        if value.is_nothing:
            result, may_be_none = NOTHING, False
            continue
        vanishes = can_vanish and not value.singles.isdisjoint(_MAY_BE_BLANK)
        present = value.without(_BLANK) if can_vanish else value
        longer = result.followed_by(_SEMICOLON).followed_by(present)
        shorter = (result if vanishes else NOTHING).either(present if may_be_none else NOTHING)
        result, may_be_none = longer.either(shorter), may_be_none and vanishes
    return result.either(EMPTY) if may_be_none else result


def _as_item(pattern: Pattern) -> Pattern:
    return Pattern([_AS_ITEM.get(part, part) for part in pattern])


def _without_blank(patterns: Patterns) -> Patterns:
    return patterns - _BLANK if patterns >= _BLANK else patterns


def _may_be_cut(patterns: Patterns) -> bool:
    """Whether a semicolon in a hole could leave an item that fits none of the patterns."""
    return any(len(item) > 1 and not LIST_HOLES.isdisjoint(item) for item in patterns)


def _capped(patterns: Patterns) -> Patterns:
    is_too_many = len(patterns) > _MOST_PATTERNS or patterns >= _TOO_MANY
    return _TOO_MANY if is_too_many else patterns


def _union(one: Patterns, other: Patterns) -> Patterns:
    if one is other or other <= one:
        return one
    return other if one <= other else _capped(one | other)


@remembered
def _product(starts: Patterns, ends: Patterns) -> Patterns:
    if not starts or ends == _BLANK:
        return starts
    if not ends or starts == _BLANK:
        return ends
    if len(starts) * len(ends) > _MOST_PATTERNS:
        # The smaller side is more likely to be the text that is written out.
        starts, ends = (_TOO_MANY, ends) if len(starts) > len(ends) else (starts, _TOO_MANY)
    return _capped(frozenset(starmap(_joined, product(starts, ends))))


def _joined(start: Pattern, end: Pattern) -> Pattern:
    pattern = start.then(end)
    if len(pattern) > 16 or len(pattern.end) > _LONGEST_TEXT:
        return Pattern.of(pattern.start[:100], Hole.ANY)
    return pattern


def _as_regex(patterns: Patterns) -> str:
    def part(text: str | Hole) -> str:
        return re.escape(text) if isinstance(text, str) else ".*" if text in LIST_HOLES else "[^;]*"

    return "(?:" + "|".join(["".join(map(part, pattern)) for pattern in patterns] or ["(?!)"]) + ")"


NOTHING = Value()
EMPTY = Value.of("")
ANY, GIVEN, GIVEN_ITEM, ITEM, PATH = (
    Value.one_of([Pattern.of(hole)])
    for hole in (Hole.ANY, Hole.GIVEN, Hole.GIVEN_ITEM, Hole.ITEM, Hole.PATH)
)
_SEMICOLON = Value.of(";")
