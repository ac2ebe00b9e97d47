"""Which commands may be given a keyword through a variable, as in `set(x 1 ${scope})`."""

import re
from functools import cache
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Argument
from codemods.language.references import references
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Evaluate
from codemods.model.patterns import Pattern
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Site, Unit

_PART_OF_KEYWORD = re.compile(
    r"PARENT_SCOPE|CACHE|(?=.*\$)(?:\$\{\w+\})*[A-Z_]{2}(?:[A-Z_]|\$\{\w+\})*"
)


class _Spread(NamedTuple):
    """How far a keyword gets from the commands that hand it on."""

    variables: set[str]
    """References to the variables that store it."""
    units: set[Unit]
    """The code that stores it, and the code that is called with it."""


class HiddenKeywords:
    def __init__(
        self, calls: Calls, graph: CallGraph, index: WriteIndex, evaluate: Evaluate
    ) -> None:
        self._calls, self._graph, self._index, self._evaluate = calls, graph, index, evaluate
        self._lone_references = cache(_lone_references)

    def may_hide(self, site: Site, keyword: str) -> bool:
        if "{" not in site.command.text:
            return False
        for pattern in self._partly_spelled(site):
            if pattern.fits(keyword):
                return True
        for argument in self._lone_references(site):
            spread = self._spread(keyword)
            if argument.value in spread.variables:
                return True
            if site.unit in spread.units:
                for item in self._evaluate(site, argument).seen_items:
                    if item.fits(keyword) and not item.is_given and not item.is_absolute:
                        return True
        return False

    @cached_method
    def _partly_spelled(self, site: Site) -> list[Pattern]:
        """As `PARENT_${rest}`; or a keyword that counts once a variable after it is empty."""
        found = []
        for index, word in enumerate(site.words):
            if _PART_OF_KEYWORD.fullmatch(word) and not self._calls.role(site, index).is_keyword:
                found.append(Pattern.spelled(word))
        return found

    @cached_method
    def _spread(self, keyword: str) -> _Spread:
        spread = _Spread(set(), set())
        for site in self._index.handing_on(keyword):
            if call := self._calls.of(site):
                spread.units.add(site.unit)
                spread.variables.update(f"${{{site.words[w.argument]}}}" for w in call.writes)
            for definition in self._calls.definitions(site):
                spread.units.update(self._graph.reachable(definition))
        return spread


def _lone_references(site: Site) -> list[Argument]:
    """The arguments that are one reference, with no text around it."""
    found = []
    for argument, text in zip(site.arguments, site.words, strict=True):
        if text.startswith("${") and any(first.end == len(text) for first in references(text)[:1]):
            found.append(argument)
    return found
