"""Where a `CMAKE_MATCH_<n>` comes from. No command names it, so `Reaching` sees no write."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from codemods.caching import cached_method
from codemods.cst.nodes import last_command
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.callees import runs_in_own_scope
from codemods.project.listfile import Site, Unit

MATCH_VARIABLE = re.compile(r"CMAKE_MATCH_\d")
_OFFSET = attrgetter("offset")


class Matches:
    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph

    @cached_method
    def before(self, site: Site) -> list[Site]:
        """The commands whose match a command may see, nearest first."""
        found: list[Site] = []
        pending, seen = [site], {site}
        for reader in pending:
            for earlier in self._run_before(reader):
                found += self._made_by(earlier)
                if _always_matches(earlier) and earlier.precedes_always(reader):
                    break  # Each regular expression clears the match of the one before.
            else:
                callers = [call for call in self._graph.callers(reader.unit) if call not in seen]
                pending += callers
                seen.update(callers)
        return list(dict.fromkeys(found))

    def _run_before(self, site: Site) -> Iterator[Site]:
        """The commands above it in its unit, and those below it in a loop around it."""
        sites, heads = sites_in(site.unit), set(site.enclosing())
        place = bisect_left(sites, site.offset, key=_OFFSET)
        for index in reversed(range(place)):
            yield (earlier := sites[index])
            if earlier in heads and earlier.name in ("foreach", "while"):
                end = bisect_left(sites, last_command(earlier.statement).offset, key=_OFFSET)
                yield from reversed(sites[place:end])

    def _made_by(self, site: Site) -> Iterator[Site]:
        """The command's own match, or those of the macros and files that it runs."""
        if is_match(site):
            yield site
        for callee in self._graph.callees(site).units:
            if not runs_in_own_scope(site, callee):
                yield from self._in_scope_of(callee)

    @cached_method
    def _in_scope_of(self, start: Unit) -> list[Site]:
        units = self._graph.sharing_scope(start)
        return [site for unit in units for site in self._in(unit)]

    @cached_method
    def _in(self, unit: Unit) -> list[Site]:
        return list(filter(is_match, reversed(sites_in(unit))))


def is_match(site: Site) -> bool:
    if site.name == "string":
        return site.words[:1] == ["REGEX"] and "QUOTE" not in site.words[1:2]
    is_condition = site.name in ("if", "elseif", "while")
    return is_condition and "MATCHES" in site.command.text and "MATCHES" in site.words[1:-1]


def _always_matches(site: Site) -> bool:
    return is_match(site) and site.name != "elseif"
