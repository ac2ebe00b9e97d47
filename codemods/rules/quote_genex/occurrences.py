"""Finds the arguments that make up each unquoted generator expression."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.cst.nodes import Argument, Quoted, Unquoted
from codemods.cst.parser import too_deep
from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Variable
from codemods.language.genex_parameters import Takes, passes_lists_on, takes
from codemods.project.sites import Site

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

    def text_pieces(self) -> list[str]:
        """The arguments that CMake makes of it if no variable holds a list."""
        return [piece for piece in re.split(f"[;{genex.GAP}]", genex.spell(self.parts)) if piece]


def _content(parts: Sequence[Part], result_only: bool) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Expression) and (passes_lists_on(part) or not result_only):
            for index, parameter in enumerate(part.parameters):
                if takes(part, index) in (Takes.CONTENT, Takes.LIST):
                    yield from _content(parameter, result_only)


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
            try:
                parsed = genex.parse(genex.GAP.join(map(_inside_quotes, pieces)))
            except genex.TooDeepError:
                raise too_deep("generator expressions", site.file.text, pieces[0].offset) from None
            if parsed.unclosed or any(isinstance(part, Expression) for part in parsed.parts):
                yield Occurrence(site, index, pieces, parsed.parts, not parsed.unclosed)
        index = end
