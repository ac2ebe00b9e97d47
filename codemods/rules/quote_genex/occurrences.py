"""Finds the arguments that make up each unquoted generator expression."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from codemods.cst import Argument, Quoted, Unquoted
from codemods.errors import LimitError
from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Takes, Variable
from codemods.project.listfile import Site

KEPT_SEMICOLON = "\ud800"
"""A semicolon at which CMake does not split today. No file decodes to this character."""


class Occurrence(NamedTuple):
    """One or more whole arguments, from `first` on, as text that could stand inside quotes."""

    site: Site
    first: int
    pieces: Sequence[Argument]
    parts: tuple[Part, ...]
    closed: bool

    @property
    def splits(self) -> bool:
        """Whether it is several arguments whatever its variables hold."""
        return any(isinstance(part, Break) for part in genex.walk(self.parts))

    @property
    def has_expression(self) -> bool:
        return not self.closed or any(isinstance(part, Expression) for part in self.parts)

    def items(self) -> list["Occurrence"]:
        """What stands between the semicolons outside the expressions."""
        if not self.closed or not any(isinstance(part, Break) for part in self.parts):
            return [self]
        items, start = [], 0
        for is_break, group in groupby(self.parts, lambda part: isinstance(part, Break)):
            text = genex.spell(tuple(group))
            end = start + text.count(genex.GAP)
            if not is_break:
                pieces, parts = self.pieces[start : end + 1], genex.parse(text).parts
                items.append(self._replace(first=self.first + start, pieces=pieces, parts=parts))
            start = end
        return items

    @property
    def outer_variables(self) -> list[Variable]:
        return [part for part in self.parts if isinstance(part, Variable)]

    @property
    def inner_variables(self) -> list[Variable]:
        expressions = [part for part in self.parts if isinstance(part, Expression)]
        return [part for part in genex.walk(expressions) if isinstance(part, Variable)]

    @property
    def content_variables(self) -> list[Variable]:
        """The inner variables in a place where a list makes sense."""
        inner = set(self.inner_variables)
        return [
            part
            for part in _content(self.parts, False)
            if part in inner and isinstance(part, Variable)
        ]

    @property
    def list_variables(self) -> list[Variable]:
        """The inner variables that can be a list without an error: all but those in a name."""
        return [
            part
            for node in genex.walk(self.parts)
            if isinstance(node, Expression)
            for index, parameter in enumerate(node.parameters)
            if node.takes(index) is not Takes.WORD
            for part in parameter
            if isinstance(part, Variable)
        ]

    def text_pieces(self) -> list[str]:
        """The arguments that CMake makes of it if no variable holds a list."""
        return [piece for piece in re.split(f"[;{genex.GAP}]", genex.spell(self.parts)) if piece]


def _passes_lists_on(expression: Expression) -> bool:
    """Whether a list among the parameters can still be a list in the result."""
    return expression.name != "JOIN" and not expression.yields_one_word


def _content(parts: Sequence[Part], result_only: bool) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Expression) and (_passes_lists_on(part) or not result_only):
            for index, parameter in enumerate(part.parameters):
                if part.takes(index) in (Takes.CONTENT, Takes.LIST):
                    yield from _content(parameter, result_only)
        elif isinstance(part, Expression) and part.name == "JOIN":
            for glue in part.parameters[1:]:
                yield from _content(glue, result_only)


def in_result(parts: Sequence[Part]) -> Iterator[Part]:
    """The parts whose semicolons are still there when the expressions have been evaluated."""
    return _content(parts, True)


def _inside_quotes(argument: Argument) -> str:
    if isinstance(argument, Quoted):
        return argument.value.replace(";", KEPT_SEMICOLON)
    spellings = {"\\;": KEPT_SEMICOLON, '"': '\\"'}
    return re.sub(r'\\.|"', lambda found: spellings.get(found[0], found[0]), argument.value)


def occurrences(site: Site) -> Iterator[Occurrence]:
    arguments, words = site.arguments, [*site.words, ""]
    index, may_span = 0, True
    while index < len(arguments):
        if "$<" not in words[index] or not genex.opens_expression(words[index], words[index + 1]):
            index += 1
            continue
        end = index + 1
        depth = genex.depth_after(words[index], 0, words[end])
        while depth and may_span and end < len(arguments):
            depth = genex.depth_after(words[end], depth, words[end + 1])
            end += 1
        if depth:
            # Searching for the end from each later argument again would be quadratic.
            end, may_span = index + 1, False
        pieces = arguments[index:end]
        if any(isinstance(piece, Unquoted) and "$<" in piece.text for piece in pieces):
            parts, is_closed = _parse(genex.GAP.join(map(_inside_quotes, pieces)), site, pieces[0])
            if not is_closed or any(isinstance(part, Expression) for part in parts):
                yield Occurrence(site, index, pieces, parts, is_closed)
        index = end


def _parse(text: str, site: Site, first: Argument) -> tuple[tuple[Part, ...], bool]:
    try:
        parts, unclosed = genex.parse(text)
    except genex.TooDeepError as error:
        raise LimitError(str(error), *site.file.position(first.offset)) from None
    return parts, not unclosed


def quoted_occurrences(site: Site, is_wanted: Callable[[str], bool]) -> Iterator[Occurrence]:
    """The quoted arguments with whole expressions, among those whose text `is_wanted`."""
    for index, argument in enumerate(site.arguments):
        if isinstance(argument, Quoted) and "$<" in argument.value and is_wanted(argument.value):
            parts, is_closed = _parse(argument.value, site, argument)
            if is_closed:
                yield Occurrence(site, index, [argument], parts, True)
