"""Where an argument arrives in a function or a macro: at which positions, behind which keywords."""

import re
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Unquoted
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.calls import Calls, Evaluate, ParsedArguments, parameters
from codemods.model.values import EMPTY
from codemods.project.listfile import Site

_MOST_KEYWORDS = 12
ALL_ARGUMENTS = ("${ARGN}", "${ARGV}")
_NUMBERED = re.compile(r"ARGV(\d+|\$)")


class Keyword(NamedTuple):
    """One of `cmake_parse_arguments()` that comes before a value, or may."""

    word: str
    is_sure: bool
    is_adjacent: bool = False


class Positions:
    """Only the project's own lists and empty values count as moving an argument."""

    def __init__(self, calls: Calls, graph: CallGraph, evaluate: Evaluate) -> None:
        self._calls, self._graph, self._evaluate = calls, graph, evaluate

    def of(self, call: Site, index: int, definition: Site) -> range:
        """The positions that an argument's items may get. The last may stand for all later ones."""
        # The body tells this many arguments apart.
        numbers = [int(n) if n.isdigit() else index for n in self._numbers_in(definition)]
        count = max(len(parameters(definition)), max(numbers, default=-1) + 1)
        first, last = index, index
        for at in range(index + 1):
            if at - (index - first) >= count:
                break  # Enough arguments are sure to come before it.
            # A generator expression is followed as a whole, whatever lists it has inside.
            is_expression = at == index and call.words[at].startswith("$<")
            if not is_expression and self._is_list(call, at):
                last = count
            if at < index and self._may_vanish(call, at):
                first -= 1
        return range(min(first, count), min(last, count) + 1)

    @cached_method
    def _numbers_in(self, definition: Site) -> set[str]:
        return set(_NUMBERED.findall(definition.statement.code))

    def _is_list(self, call: Site, index: int) -> bool:
        argument = call.arguments[index]
        if not isinstance(argument, Unquoted) or not ("{" in argument.text or ";" in argument.text):
            return False
        return argument.text in ALL_ARGUMENTS or self._evaluate(call, argument).is_list

    def _may_vanish(self, call: Site, index: int) -> bool:
        argument = call.arguments[index]
        if not isinstance(argument, Unquoted) or not argument.text.startswith("${"):
            return False
        value = self._evaluate(call, argument)
        is_seen_empty = value.is_complete and value.singles >= EMPTY.singles
        return is_seen_empty or argument.text in ALL_ARGUMENTS

    def keywords_before(
        self, call: Site, index: int, definition: Site, nearer: tuple[Keyword, ...]
    ) -> tuple[Keyword, ...]:
        """Nearest first. `nearer` are those within the argument, if it hands on a call's."""
        if not (known := self._keywords_of(definition)):
            return ()
        found = list(nearer)
        for at in range(index, -1, -1):
            word = call.words[at]
            if at == index and word in ALL_ARGUMENTS and call.definition:
                continue
            if "{" in word or ";" in word:
                words = known.intersection(self._evaluate(call, call.arguments[at]).words)
                found += [Keyword(each, is_sure=False) for each in sorted(words)]
            elif word in known and at < index:
                is_adjacent = at == index - 1 and not self._is_list(call, index)
                found.append(Keyword(word, True, is_adjacent))
        return tuple(dict.fromkeys(found))[:_MOST_KEYWORDS]

    @cached_method
    def _keywords_of(self, definition: Site) -> set[str]:
        """Also those of the definitions that it may hand its arguments to."""
        found: set[str] = set()
        for unit in self._graph.reachable(definition):
            found |= self._parsed_in(unit) if isinstance(unit, Site) else set()
        return found

    @cached_method
    def _parsed_in(self, definition: Site) -> set[str]:
        found: set[str] = set()
        for site in sites_in(definition):
            if site.name == "cmake_parse_arguments":
                for given in (ParsedArguments.of(self._calls.of(site)) or ())[1:4]:
                    found |= self._evaluate(site, given).words
        return found
