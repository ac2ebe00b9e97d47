"""Spaces and literal quotes inside an expression, where they reach the compiler by mistake."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Takes, Text
from codemods.language.roles import Kind
from codemods.project.listfile import Site
from codemods.rules.quote_genex import flags
from codemods.rules.quote_genex.destination import Destinations, Receiver
from codemods.rules.quote_genex.items import Items, items_at, knows_shell_prefix
from codemods.rules.quote_genex.layout import advice
from codemods.rules.quote_genex.occurrences import KEPT_SEMICOLON, Occurrence
from codemods.rules.quote_genex.pieces import DROPS_EVERY_FLAG_SINCE

_QUOTE = '\\"'
_QUOTED_FOLDER = re.compile(r'(-[IL]|-isystem|--sysroot=)\\"([^"]*)\\"')
_SURELY_A_PATH = re.compile(r'\$<(BUILD|INSTALL)_INTERFACE:\\"')
_SPACE = re.compile(r"(?:\s|\\\r?\n)+")


class Mended(NamedTuple):
    parts: tuple[Part, ...]
    problem: str
    obstacle: str | None
    """Why `parts` would not work either."""

    @property
    def message(self) -> str:
        remedy = self.obstacle or f"write {advice(self.parts, 'it as a plain list')}"
        return f"{self.problem}; {remedy}"


def mend(
    occurrence: Occurrence, parts: Sequence[Part], destinations: Destinations
) -> Mended | None:
    """`parts` are the occurrence as it stands, or would stand, inside quotes."""
    text, model = genex.spell(parts), destinations.model
    if not genex.holds_space_or_quote(text):
        return None
    receivers = destinations.receivers(occurrence)
    found = {items_at(model, site, index) for site, index, _ in receivers}
    kinds = {destinations.kind_at(site, index) for site, index, _ in receivers}
    if kinds <= {Kind.UNKNOWN} and _SURELY_A_PATH.match(text):
        found = {Items.FOLDERS}
    if len(found) != 1 or not (items := found.pop()):
        return None
    mender = _Mender(occurrence.site, items, receivers, destinations)
    mended = genex.parse(mender.section(parts, "")).parts
    if not mender.problem:
        return None
    if _has_spaced_condition(mended):
        mender.obstacle = "mend that, and take the spaces out of its condition"
    return Mended(mended, mender.problem, mender.obstacle)


class _Mender:
    def __init__(
        self, site: Site, items: Items, receivers: list[Receiver], destinations: Destinations
    ) -> None:
        self.site, self.items, self.receivers = site, items, receivers
        self.model = destinations.model
        is_plain = all(receiver.takes_semicolons for receiver in receivers)
        self.separator = ";" if is_plain else "$<SEMICOLON>"
        self.problem = ""
        self.obstacle: str | None = None

    def section(self, parts: Sequence[Part], owner: str) -> str:
        groups = groupby(parts, _separates)
        return "".join(
            genex.spell(tuple(group)) if is_break else self._item(tuple(group), owner)
            for is_break, group in groups
        )

    def _item(self, parts: tuple[Part, ...], owner: str) -> str:
        if len(parts) == 1 and isinstance(node := parts[0], Expression):
            parameters = tuple(
                (Text(0, self.section(parameter, node.name or owner)),)
                if node.takes(index) is Takes.CONTENT
                else parameter
                for index, parameter in enumerate(node.parameters)
            )
            return genex.spell([node._replace(parameters=parameters)])
        text = genex.spell(parts)
        if KEPT_SEMICOLON in text:
            return text
        if self.items is Items.OPTIONS:
            words = self._options(text)
        elif self.items is Items.DEFINITIONS:
            words = self._definitions(text)
        else:
            words = self._paths(text, owner)
        if not words or words == [text]:
            return text
        has_quotes = _QUOTE in text and self.items is not Items.DEFINITIONS
        self.problem = self.problem or (
            "the quotes inside this expression become part of its value"
            if has_quotes
            else f"a space does not separate {self.items.name.lower()} inside quotes"
        )
        return self.separator.join(self.section(genex.parse(word).parts, owner) for word in words)

    def _options(self, text: str) -> list[str] | None:
        if found := _QUOTED_FOLDER.fullmatch(text):
            return [found[1] + found[2]]
        bare = text.removeprefix(_QUOTE).removesuffix(_QUOTE)
        words = _words(bare)
        if words == [text] or re.search("[\"']", bare):
            return None
        if bare.startswith("SHELL:"):
            return [bare]
        options = flags.as_options(words, self._is_flag)
        if options and options != words:
            if not all(knows_shell_prefix(self.model, r.site) for r in self.receivers):
                self.obstacle = "write each word as an item, or from CMake 3.12 on use SHELL:"
        return options

    def _is_flag(self, word: str) -> bool:
        parts = genex.parse(word).parts
        if len(parts) == 1 and isinstance(node := parts[0], Expression):
            contents = [p for i, p in enumerate(node.parameters) if node.takes(i) is Takes.CONTENT]
            firsts = [first for part in contents for first in _words(genex.spell(part))[:1]]
            return bool(firsts) and all(map(self._is_flag, firsts))
        if word.startswith("${"):
            values = [item.filled("x") for item in self.model.value(self.site, word).items]
            return bool(values) and all(flags.looks_like_flag(v) and " " not in v for v in values)
        return flags.looks_like_flag(word)

    def _definitions(self, text: str) -> list[str] | None:
        minimum = self.model.project.minimum_version(self.site.file) or ()
        is_new = minimum >= DROPS_EVERY_FLAG_SINCE
        if any(word.count(_QUOTE) % 2 for word in _words(text)):
            return None
        return flags.as_definitions(_words(text), may_start_with_flag=is_new)

    def _paths(self, text: str, owner: str) -> list[str] | None:
        if not (text.startswith(_QUOTE) or text.endswith(_QUOTE)):
            return None
        # A library's name, or a linker flag, goes to the shell, which takes the quotes off.
        if self.items is Items.LIBRARIES and not re.match(r'\\"[^-].*/|\\"/', text):
            return None
        paths = [path.replace(_QUOTE, "") for path in re.split(r'\\"\s+\\"', text)]
        if self.items is not Items.SOURCES and owner != "INSTALL_INTERFACE":
            values = (item for path in paths for item in self.model.value(self.site, path).items)
            if any(v.start and not v.is_absolute and not v.start.startswith("$<") for v in values):
                self.obstacle = "take them out, and make the path absolute"
        return paths


def _separates(part: Part) -> bool:
    return isinstance(part, Break) or (isinstance(part, Expression) and part.name == "SEMICOLON")


def _words(text: str) -> list[str]:
    """Split at the whitespace that is outside any expression."""
    spaced = (
        _SPACE.sub(genex.GAP, part.text) if isinstance(part, Text) else genex.spell([part])
        for part in genex.parse(text).parts
    )
    return [word for word in "".join(spaced).split(genex.GAP) if word]


def _has_spaced_condition(parts: Sequence[Part]) -> bool:
    return any(
        isinstance(part, Text) and _SPACE.search(part.text)
        for node in genex.walk(parts)
        if isinstance(node, Expression)
        for section in (
            node.head,
            *(p for index, p in enumerate(node.parameters) if node.takes(index) is Takes.WORD),
        )
        for part in section
    )
