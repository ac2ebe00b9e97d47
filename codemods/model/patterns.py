"""Text of which parts are not known."""

import enum
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from codemods.language.references import references

_T = TypeVar("_T")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:[/\\]")
_TWO_LETTERS = re.compile(r"[A-Za-z0-9]{2}")

remembered = lru_cache(maxsize=2048)
"""For work on patterns and values, which each call of a wrapper and each turn of a loop repeats."""


class Hole(enum.IntEnum):
    """Unknown text. Of two holes side by side, the first in this order stands for both."""

    MANY = enum.auto()
    """One of too many texts to keep."""
    ANY = enum.auto()
    """What the project computes; it may be a list."""
    GIVEN = enum.auto()
    """What a user, a package or the environment gives; it may be a list."""
    GIVEN_ITEM = enum.auto()
    ITEM = enum.auto()
    PATH = enum.auto()
    """One absolute path, as are the next two."""
    SOURCE_FOLDER = enum.auto()
    BUILD_FOLDER = enum.auto()


LIST_HOLES = frozenset({Hole.MANY, Hole.ANY, Hole.GIVEN})


class Pattern(tuple[str | Hole, ...]):
    """Known text and holes in turn."""

    __slots__ = ()

    @classmethod
    def of(cls, *parts: "str | Hole") -> "Pattern":
        merged: list[str | Hole] = []
        for part in parts:
            last = merged[-1] if merged else None
            if isinstance(part, str):
                if isinstance(last, str):
                    merged[-1] = last + part
                elif part:
                    merged.append(part)
            elif isinstance(last, Hole) and max(part, last) < Hole.PATH:
                merged[-1] = min(part, last)
            else:
                merged.append(part)
        return cls(merged)

    @classmethod
    @remembered
    def spelled(cls, text: str) -> "Pattern":
        """`text` with a hole for each variable reference."""
        parts: list[str | Hole] = []
        done = 0
        for reference in references(text):
            parts += [text[done : reference.start], Hole.ANY]
            done = reference.end
        return cls.of(*parts, text[done:])

    def with_wildcards(self) -> "Pattern":
        """With a hole for each `*` in the known text."""
        return Pattern.of(*[part for piece in self.split("*") for part in (Hole.ITEM, *piece)][1:])

    def then(self, other: "Pattern") -> "Pattern":
        if not self or not other:
            return self or other
        last, first = self[-1], other[0]
        if isinstance(last, str) and isinstance(first, str):
            return Pattern((*self[:-1], last + first, *other[1:]))
        if isinstance(last, str) or isinstance(first, str):
            return Pattern((*self, *other))
        return Pattern((*self[:-1], *Pattern.of(last, first), *other[1:]))

    def __str__(self) -> str:
        return self.filled("...")

    @remembered
    def filled(self, filler: str) -> str:
        """The text with `filler` in each hole."""
        return "".join([part if isinstance(part, str) else filler for part in self])

    @property
    def literal(self) -> str | None:
        """The text, if all of it is known."""
        if not self:
            return ""
        return self[0] if len(self) == 1 and isinstance(self[0], str) else None

    @property
    def known(self) -> list[str]:
        return [part for part in self if isinstance(part, str)]

    @property
    def longest_known(self) -> str:
        return max(self.known, key=len, default="")

    @property
    def start(self) -> str:
        """The known text before the first hole."""
        return self[0] if self and isinstance(self[0], str) else ""

    @property
    def end(self) -> str:
        return self[-1] if self and isinstance(self[-1], str) else ""

    @property
    @remembered
    def has_known_part(self) -> bool:
        """Whether enough is known of a name to tell it from most others."""
        for part in self:
            if isinstance(part, str) and (len(self) == 1 or _TWO_LETTERS.search(part)):
                return True
        return False

    @property
    def is_absolute(self) -> bool:
        first = self[0] if self else ""
        return bool(_ABSOLUTE.match(first)) if isinstance(first, str) else first >= Hole.PATH

    @property
    def is_given(self) -> bool:
        """Whether it starts with text from outside the project."""
        return bool(self) and self[0] in (Hole.GIVEN, Hole.GIVEN_ITEM)

    def fits(self, text: str) -> bool:
        """Whether `text` is one of the texts that the pattern stands for."""
        if not self:
            return not text
        first, last = self[0], self[-1]
        start = first if isinstance(first, str) else ""
        if start and len(self) == 1:
            return text == start
        end = last if isinstance(last, str) else ""
        if not (text.startswith(start) and text.endswith(end)):
            return False
        at, limit = len(start), len(text) - len(end)
        for part in self[1:-1]:
            if isinstance(part, str):
                if (at := text.find(part, at, limit)) < 0:
                    return False
                at += len(part)
        return at <= limit

    def among(self, lines: str) -> list[str]:
        """The lines that fit, of a text that starts and ends with a line end."""
        found, at = [], 1
        rarest = max(self.known, key=lambda part: len(part.removesuffix(".cmake")), default="")
        while 0 < (at := lines.find(rarest, at)) < len(lines):
            start, end = lines.rfind("\n", 0, at) + 1, lines.index("\n", at)
            if self.fits(lines[start:end]):
                found.append(lines[start:end])
            at = end + 1
        return found

    def overlaps(self, other: "Pattern") -> bool:
        """Whether some text may fit both."""
        if (literal := other.literal) is not None:
            return self.fits(literal)
        if (literal := self.literal) is not None:
            return other.fits(literal)
        start, other_start = self.start, other.start
        if not (start.startswith(other_start) or other_start.startswith(start)):
            return False
        return self.end.endswith(other.end) or other.end.endswith(self.end)

    def changed(self, change: Callable[[str], str]) -> "Pattern":
        """With `change` applied to the known text."""
        return Pattern.of(*(change(part) if isinstance(part, str) else part for part in self))

    def split(self, separator: str) -> list["Pattern"]:
        """Split at the separators in the known text."""
        pieces: list[list[str | Hole]] = [[]]
        for part in self:
            first, *others = part.split(separator) if isinstance(part, str) else [part]
            pieces[-1].append(first)
            pieces += [[other] for other in others]
        return [Pattern.of(*piece) for piece in pieces]

    @property
    @remembered
    def file_name(self) -> "Pattern":
        """What follows the last known slash."""
        for index in reversed(range(len(self))):
            part = self[index]
            if isinstance(part, str) and "/" in part:
                return Pattern.of(part.rpartition("/")[2], *self[index + 1 :])
        return self


class PatternIndex(Generic[_T]):
    """A list of things for each pattern, found by a text without trying every pattern."""

    def __init__(self) -> None:
        self._things: dict[Pattern, list[_T]] = {}
        # Each pattern with its longest known part, which rules it out for most texts.
        self._by_edge: dict[str, list[tuple[str, Pattern]]] = defaultdict(list)
        self._edge_lengths: set[int] = set()
        self._matching: dict[str, list[tuple[Pattern, list[_T]]]] = {}

    def __getitem__(self, pattern: Pattern) -> list[_T]:
        if pattern not in self._things:
            self._things[pattern] = []
            edge = max(pattern.start, pattern.end, key=len)
            self._by_edge[edge].append((pattern.longest_known, pattern))
            self._edge_lengths.add(len(edge))
            self._matching.clear()
        return self._things[pattern]

    def __iter__(self) -> Iterator[Pattern]:
        return iter(self._things)

    def matching(self, text: str) -> list[tuple[Pattern, list[_T]]]:
        if not self._things:
            return []
        if text not in self._matching:
            self._matching[text] = found = []
            edges: list[str] = []
            for length in sorted(self._edge_lengths):
                edges += (text[:length], text[len(text) - length :])
            for edge in dict.fromkeys(filter(self._by_edge.__contains__, edges)):
                for part, pattern in self._by_edge[edge]:
                    if part in text and pattern.fits(text):
                        found.append((pattern, self._things[pattern]))
        return self._matching[text]
