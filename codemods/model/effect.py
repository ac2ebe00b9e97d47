"""What some code does to the variables of one scope."""

import enum
from functools import cached_property
from typing import TypeVar

from codemods.model.calls import Write
from codemods.model.patterns import Pattern

_Key = TypeVar("_Key", str, Pattern)
Writes = dict[Write, None]
"""A set that keeps its order. It is shared between effects, and so is never changed."""


class AnyVariable(enum.IntEnum):
    """Why code may set a variable that it does not name. Each reason covers those before it."""

    NO = 0
    BY_UNSEEN_CODE = 1
    """It runs a package's code, or code that is missing or generated."""
    BY_COMPUTED_NAME = 2
    BY_OWN_CODE = 3
    """It may run any code of the project."""


class Effect:
    def __init__(self, why_any: AnyVariable = AnyVariable.NO, may_return: bool = False) -> None:
        self.named: dict[str, Writes] = {}
        self.patterns: dict[Pattern, Writes] = {}
        self.templates: dict[str, Writes] = {}
        """By a name that may depend on the parameters of the definition around the code."""
        self.sure: set[str] = set()
        """The names and templates of which no earlier value is left."""
        self.why_any, self.may_return = why_any, may_return

    def add_any(self, why: AnyVariable) -> None:
        self.why_any = max(self.why_any, why)

    def include(self, other: "Effect", *, is_sure: bool) -> None:
        """Add what runs next, or with `is_sure` false, what may."""
        if is_sure:
            self.sure |= other.sure
            for name in self.named.keys() & other.sure:
                del self.named[name]
        _merge(self.named, other.named)
        _merge(self.patterns, other.patterns)
        _merge(self.templates, other.templates)
        self.add_any(other.why_any)

    # The rest is for a finished effect, seen from where it runs: no template can be filled in.

    @cached_property
    def partly_known(self) -> dict[Pattern, Writes]:
        patterns = dict(self.patterns)
        for text, writes in self.templates.items():
            if (pattern := Pattern.spelled(text)).has_known_part:
                add_writes(patterns, pattern, writes)
        return patterns

    @cached_property
    def may_set_any_variable(self) -> AnyVariable:
        if all(Pattern.spelled(text).has_known_part for text in self.templates):
            return self.why_any
        return max(self.why_any, AnyVariable.BY_COMPUTED_NAME)

    def writes_of(self, name: str) -> Writes:
        found = self.named.get(name, {})
        for pattern, writes in self.partly_known.items():
            if pattern.fits(name):
                found = found | writes
        return found


def add_writes(table: dict[_Key, Writes], key: _Key, writes: Writes) -> None:
    table[key] = table[key] | writes if key in table else writes


def _merge(table: dict[_Key, Writes], other: dict[_Key, Writes]) -> None:
    if not other:
        return
    both = {key: table[key] | other[key] for key in table.keys() & other.keys()}
    table |= other
    table |= both
