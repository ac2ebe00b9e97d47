"""Expands the references and escapes in an argument."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from codemods.cst.nodes import Argument, Bracket, Unquoted
from codemods.language.references import Reference, references
from codemods.model.patterns import Pattern
from codemods.model.reaching import Reaching
from codemods.model.states import State
from codemods.model.values import ANY, EMPTY, GIVEN, Doubt, Value, list_of
from codemods.project.listfile import Site

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", ";": "\\;"}


def expand(argument: Argument | str, value_of: Callable[[Reference], Value]) -> Value:
    if isinstance(argument, Bracket):
        return Value.of(argument.value)
    text = argument if isinstance(argument, str) else argument.value
    value, done = EMPTY, 0
    for reference in references(text) if "{" in text else ():
        if reference.start > done:
            value = value.followed_by(_unescaped(text[done : reference.start]))
        value = value.followed_by(value_of(reference))
        done = reference.end
    return value.followed_by(_unescaped(text[done:])) if text[done:] else value


def _unescaped(text: str) -> Value:
    if "\\" in text:
        text = _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text)
    return Value.of(text)


class Expander:
    """Expands with the values of the states that reach a command."""

    def __init__(self, reaching: Reaching, look_up: Callable[[State], Value]) -> None:
        self._reaching, self._look_up = reaching, look_up

    def expand(self, site: Site, argument: Argument | str, own_name: str = "") -> Value:
        """`own_name` is a variable that is being added to."""

        def value_of(reference: Reference) -> Value:
            value = self._reference(site, reference)
            return as_start(value) if reference.name == own_name else value

        return expand(argument, value_of)

    def as_arguments(
        self, site: Site, argument: Argument, own_name: str = ""
    ) -> tuple[Value, bool]:
        """What the command receives, and whether an empty value is no argument at all."""
        value, is_unquoted = self.expand(site, argument, own_name), isinstance(argument, Unquoted)
        return value.without_empty_items() if is_unquoted else value, is_unquoted

    def joined(self, site: Site, arguments: Sequence[Argument], own_name: str = "") -> Value:
        """The list that `set()` makes of these arguments."""
        if not re.search(r"[{;\\]", "".join([argument.text for argument in arguments])):
            return Value.of(";".join([argument.value for argument in arguments]))
        return list_of([self.as_arguments(site, argument, own_name) for argument in arguments])

    def variable(self, site: Site, name: str) -> Value:
        """For a command that is given the variable's name."""
        if "{" in name:
            return ANY
        return self._given_by_cmake(site, name) or self._held(self._reaching.before(site, name))

    def cache_entry(self, name: str) -> Value:
        return self._look_up(self._reaching.anywhere.cache(name))

    def _reference(self, site: Site, reference: Reference) -> Value:
        name = reference.name
        if reference.inner or not name:
            pattern = Pattern.spelled(name)
            if reference.namespace or not pattern.has_known_part:
                return ANY
            return self._look_up(self._reaching.anywhere.fitting(pattern)).either(GIVEN)
        if reference.namespace:
            return GIVEN.either(self.cache_entry(name)) if reference.namespace == "CACHE" else GIVEN
        if given := self._given_by_cmake(site, name):
            return given
        state = self._reaching.referenced(site, name)
        value = self._held(state)
        # A macro's arguments are expanded a second time in its body.
        if state.write and state.write.site.name == "macro":
            if value.may_escape_semicolon or _holds_reference(value):
                return value.doubted()
        return value

    def _given_by_cmake(self, site: Site, name: str) -> Value | None:
        value = self._reaching.given_by_cmake(site, name)
        if value and (state := self._reaching.anywhere.overrides(site, name)):
            return value.either(self._look_up(state))
        return value

    def _held(self, state: State) -> Value:
        value = self._look_up(state)
        is_unknown = value.doubt is Doubt.ANYTHING and not value.firsts and not value.seen_items
        return GIVEN if is_unknown else value


@lru_cache(maxsize=1024)
def _holds_reference(value: Value) -> bool:
    return any("{" in text for item in value.seen_items for text in item.known)


def as_start(value: Value) -> Value:
    """A variable that only the user could have filled is empty, as a rule, when it is added to."""
    if value.singles.isdisjoint(GIVEN.singles):
        return value
    return value.without(GIVEN.singles).either(EMPTY).doubted()
