"""Where a `CMAKE_MATCH_<n>` comes from. No command names it, so `Reaching` sees no write."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from codemods.cst.nodes import last_command
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.callees import runs_in_own_scope
from codemods.project.listfile import Site

MATCH_VARIABLE = re.compile(r"CMAKE_MATCH_\d")


def matches_before(graph: CallGraph, site: Site) -> Iterator[Site]:
    """The commands whose match a command may see, nearest first."""
    pending, seen = [site], {site}
    for reader in pending:
        for earlier in _run_before(reader):
            yield from filter(is_match, _in_same_scope(graph, earlier))
            # Each regular expression clears the match of the one before.
            if is_match(earlier) and earlier.name != "elseif" and earlier.precedes_always(reader):
                break
        else:
            callers = [caller for caller in graph.callers(reader.unit) if caller not in seen]
            pending += callers
            seen.update(callers)


def _run_before(site: Site) -> Iterator[Site]:
    """The commands above it in its unit, and those below it in a loop around it."""
    sites, heads = sites_in(site.unit), set(site.enclosing())
    for index in reversed(range(bisect_left(sites, site.offset, key=lambda each: each.offset))):
        yield (earlier := sites[index])
        if earlier in heads and earlier.name in ("foreach", "while"):
            below = site.file.sites_between(site.offset, last_command(earlier.statement).offset)
            yield from (each for each in reversed(below) if each.unit is site.unit)


def _in_same_scope(graph: CallGraph, site: Site) -> Iterator[Site]:
    """The command, and those of the macros and files that it runs."""
    yield site
    for callee in graph.callees(site).units:
        for unit in () if runs_in_own_scope(site, callee) else graph.sharing_scope(callee):
            yield from reversed(sites_in(unit))


def is_match(site: Site) -> bool:
    if site.name == "string":
        return site.words[:1] == ["REGEX"] and "QUOTE" not in site.words[1:2]
    return site.name in ("if", "elseif", "while") and "MATCHES" in site.words[1:-1]
