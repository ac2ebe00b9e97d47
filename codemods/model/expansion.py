"""Expands the references and escapes in an argument."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Argument, Bracket, Unquoted
from codemods.language.policies import introduced_in
from codemods.language.references import Reference, references
from codemods.model.patterns import Pattern, remembered
from codemods.model.reaching import Reaching
from codemods.model.states import State
from codemods.model.values import ANY, EMPTY, GIVEN, NOTHING, Doubt, Value, list_of
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_SPECIAL = re.compile(r"[{;@\\]")
_AT_REFERENCE = re.compile(r"@[\w/.+-]+@")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", ";": "\\;"}


def expand(argument: Argument | str, value_of: Callable[[Reference], Value]) -> Value:
    value = EMPTY
    for piece in _pieces(argument):
        value = value.followed_by(piece if isinstance(piece, Value) else value_of(piece))
    return value


def _pieces(argument: Argument | str) -> Sequence[Value | Reference]:
    if isinstance(argument, Bracket):
        return [Value.of(argument.value)]
    return _pieces_of_text(argument if isinstance(argument, str) else argument.value)


@remembered
def _pieces_of_text(text: str) -> Sequence[Value | Reference]:
    pieces: list[Value | Reference] = []
    done = 0
    for reference in references(text) if "{" in text else ():
        if reference.start > done:
            pieces.append(_unescaped(text[done : reference.start]))
        pieces.append(reference)
        done = reference.end
    return [*pieces, _unescaped(text[done:])] if text[done:] else pieces


def _unescaped(text: str) -> Value:
    if "\\" in text:
        text = _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text)
    return Value.of(text)


class _Read(NamedTuple):
    """What a reference stands for."""

    name: str
    state: State | None
    besides: Value | None = None
    """What it may be whatever the state holds. None for a plain variable."""


class Reads:
    """The texts and the states of which arguments are made. Those are the same in every run."""

    def __init__(self, project: Project, reaching: Reaching) -> None:
        self._project, self.reaching = project, reaching

    @cached_method
    def parts(self, site: Site, argument: Argument | str) -> list[Value | _Read]:
        parts = [p if isinstance(p, Value) else self._read(site, p) for p in _pieces(argument)]
        text = argument if isinstance(argument, str) else argument.text
        if _AT_REFERENCE.search(text) and self._may_expand_at_signs(site.file):
            parts.append(EMPTY.doubted())
        return parts

    @cached_method
    def _may_expand_at_signs(self, file: Listfile) -> bool:
        """As CMake did until CMP0053. How a policy is set depends on values, so it is not asked."""
        minimum = self._project.minimum_version(file) or ()
        return minimum < introduced_in("CMP0053") or bool(self._project.files_with("CMP0053"))

    def _read(self, site: Site, reference: Reference) -> _Read:
        name, anywhere = reference.name, self.reaching.anywhere
        if reference.inner or not name:
            pattern = Pattern.spelled(name)
            if reference.namespace or not pattern.has_known_part:
                return _Read(name, None, ANY)
            return _Read(name, anywhere.fitting(pattern), GIVEN)
        if reference.namespace == "CACHE":
            return _Read(name, anywhere.cache(name), GIVEN)
        if reference.namespace:
            return _Read(name, None, ANY if self.reaching.index.in_environment(name) else GIVEN)
        return self.given_by_cmake(site, name) or _Read(name, self.reaching.referenced(site, name))

    def given_by_cmake(self, site: Site, name: str) -> _Read | None:
        value = self.reaching.given_by_cmake(site, name)
        return _Read(name, self.reaching.anywhere.overrides(site, name), value) if value else None


class Expander:
    """Expands with the values of the states that reach a command."""

    def __init__(self, reads: Reads, look_up: Callable[[State], Value]) -> None:
        self._reads, self._reaching, self._look_up = reads, reads.reaching, look_up

    def expand(self, site: Site, argument: Argument | str, own_name: str = "") -> Value:
        """`own_name` is a variable that is being added to."""
        value = EMPTY
        for part in self._reads.parts(site, argument):
            if isinstance(part, _Read):
                part = as_start(self._value(part)) if part.name == own_name else self._value(part)
            value = part if value is EMPTY else value.followed_by(part)
        return value

    def as_arguments(
        self, site: Site, argument: Argument, own_name: str = ""
    ) -> tuple[Value, bool]:
        """What the command receives, and whether an empty value is no argument at all."""
        value, is_unquoted = self.expand(site, argument, own_name), isinstance(argument, Unquoted)
        return value.without_empty_items() if is_unquoted and value.firsts else value, is_unquoted

    def joined(self, site: Site, arguments: Sequence[Argument], own_name: str = "") -> Value:
        """The list that `set()` makes of these arguments."""
        if not _SPECIAL.search("".join([argument.text for argument in arguments])):
            return Value.of(";".join([argument.value for argument in arguments]))
        return list_of([self.as_arguments(site, argument, own_name) for argument in arguments])

    def variable(self, site: Site, name: str) -> Value:
        """For a command that is given the variable's name."""
        if "{" in name:
            return ANY
        given = self._reads.given_by_cmake(site, name)
        return self._value(given or _Read(name, self._reaching.before(site, name)))

    def cache_entry(self, name: str) -> Value:
        return self._look_up(self._reaching.anywhere.cache(name))

    def _value(self, read: _Read) -> Value:
        _, state, besides = read
        value = self._look_up(state) if state else NOTHING
        if besides:
            return besides.either(value)
        if value.doubt is Doubt.ANYTHING and not value.firsts and not value.seen_items:
            return GIVEN
        # A macro's arguments are expanded a second time in its body.
        if state and state.write and state.write.site.name == "macro":
            if value.may_escape_semicolon or _holds_reference(value):
                return value.doubted()
        return value


@remembered
def _holds_reference(value: Value) -> bool:
    return any("{" in text for item in value.seen_items for text in item.known)


def as_start(value: Value) -> Value:
    """A variable that only the user could have filled is empty, as a rule, when it is added to."""
    if value.singles.isdisjoint(GIVEN.singles):
        return value
    return value.without(GIVEN.singles).either(EMPTY).doubted()
