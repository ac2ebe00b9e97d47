"""Where in one file or definition each variable may be set."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter

from codemods.language.signatures import is_built_in
from codemods.model.call_graph import RUNS_FILES, sites_in
from codemods.model.effects import Effects
from codemods.model.patterns import PatternIndex
from codemods.project.listfile import Site, Unit

_OFFSET = attrgetter("command.offset")
_SETS_OTHER_NAMES = RUNS_FILES | {"cmake_language", "cmake_parse_arguments", "project"}
_SETS_NOTHING = ("if", "else", "end", "while", "message", "target_", "add_", "install")


def _may_set_unspelled(site: Site) -> bool:
    if site.name in _SETS_OTHER_NAMES or not is_built_in(site.name):
        return True
    return "{" in site.command.text and not site.name.startswith(_SETS_NOTHING)


class Timeline:
    """A command that runs other code is looked into only once a question spans it."""

    def __init__(self, unit: Unit, effects: Effects, spelled: Callable[[str], list[Site]]) -> None:
        """`spelled` gives the commands of the unit that set a variable by its name."""
        self._effects, self._spelled = effects, spelled
        self._unread = list(filter(_may_set_unspelled, sites_in(unit)))
        self._by_name: dict[str, list[Site]] = defaultdict(list)
        self._by_pattern: PatternIndex[Site] = PatternIndex()
        self._open: list[Site] = []

    def last(self, name: str, start: int, end: int) -> Site | None:
        """The last command between two offsets that may set the variable."""
        known = self._last_known(name, start, end)
        if self._read(known.offset if known else start, end):
            return self._last_known(name, start, end)
        return known

    def between(self, name: str, start: int, end: int) -> list[Site]:
        self._read(start, end)
        found = {site for sites in self._lists(name) for site in sites[_span(sites, start, end)]}
        return sorted(found, key=_OFFSET)

    def is_open(self, start: int, end: int) -> bool:
        """Whether a command between two offsets may set variables that cannot be named."""
        self._read(start, end)
        span = _span(self._open, start, end)
        return bool(span.start < span.stop)

    def _lists(self, name: str) -> list[list[Site]]:
        computed = [sites for _, sites in self._by_pattern.matching(name)]
        return [self._spelled(name), self._by_name.get(name, []), *computed]

    def _last_known(self, name: str, start: int, end: int) -> Site | None:
        spans = ((sites, _span(sites, start, end)) for sites in self._lists(name))
        found = (sites[span.stop - 1] for sites, span in spans if span.start < span.stop)
        return max(found, key=_OFFSET, default=None)

    def _read(self, start: int, end: int) -> bool:
        """In order, since a name is computed from what earlier commands set."""
        has_read = False
        while (span := _span(self._unread, start, end)).start < span.stop:
            site, has_read = self._unread.pop(span.start), True
            effect = self._effects.of(site)
            for name in effect.named:
                insort(self._by_name[name], site, key=_OFFSET)
            for pattern in {name for name, _ in effect.partly_known() if name.is_telling}:
                insort(self._by_pattern[pattern], site, key=_OFFSET)
            if effect.may_set_anything:
                insort(self._open, site, key=_OFFSET)
        return has_read


def _span(sites: list[Site], start: int, end: int) -> slice:
    return slice(bisect_right(sites, start, key=_OFFSET), bisect_left(sites, end, key=_OFFSET))
