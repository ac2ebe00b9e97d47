"""Where in one file or definition each variable may be set."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from operator import attrgetter

from codemods.model.call_graph import sites_in
from codemods.model.effect import AnyVariable
from codemods.model.effects import Effects
from codemods.model.patterns import PatternIndex
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Site, Unit

_OFFSET = attrgetter("offset")


class Timeline:
    """A command that runs other code is looked into only once a question spans it."""

    def __init__(self, unit: Unit, effects: Effects, index: WriteIndex) -> None:
        self._unit, self._effects, self._index = unit, effects, index
        self._unread = [site for site in sites_in(unit) if effects.may_set_unspelled(site)]
        self._spelled: dict[str, list[Site]] = {}
        self._by_name: dict[str, list[Site]] = defaultdict(list)
        self._by_pattern: PatternIndex[Site] = PatternIndex()
        self._setting_any: dict[AnyVariable, list[Site]] = {}

    def last(self, name: str, start: int, end: int) -> Site | None:
        """The last command between two offsets that may set the variable."""
        last = None
        for sites in self._sites_setting(name):
            if sites and (site := _last(sites, start, end)):
                last, start = site, site.offset
        while site := _last(self._unread, start, end):
            self._read(site)
            if self._effects.of(site).writes_of(name):
                return site
        return last

    def between(self, name: str, start: int, end: int) -> list[Site]:
        """All commands between two offsets that may set the variable."""
        self._read_all(start, end)
        found: set[Site] = set()
        for sites in self._sites_setting(name):
            first = bisect_right(sites, start, key=_OFFSET)
            found.update(sites[first : bisect_left(sites, end, key=_OFFSET)])
        return sorted(found, key=_OFFSET)

    def may_set_any_variable(self, start: int, end: int) -> AnyVariable:
        """Whether, and why, a command between two offsets may set variables that it hides."""
        self._read_all(start, end)
        found = AnyVariable.NO
        for why, sites in self._setting_any.items():
            if why > found and _last(sites, start, end):
                found = why
        return found

    def _sites_setting(self, name: str) -> list[list[Site]]:
        if name not in self._spelled:
            self._spelled[name] = [write.site for write in self._index.in_unit(self._unit, name)]
        lists = [self._spelled[name], self._by_name.get(name, [])]
        for _, sites in self._by_pattern.matching(name):
            lists.append(sites)
        return lists

    def _read_all(self, start: int, end: int) -> None:
        while site := _last(self._unread, start, end):
            self._read(site)

    def _read(self, site: Site) -> None:
        del self._unread[bisect_left(self._unread, site.offset, key=_OFFSET)]
        effect = self._effects.of(site)
        for name in effect.named:
            insort(self._by_name[name], site, key=_OFFSET)
        for pattern in effect.partly_known:
            insort(self._by_pattern[pattern], site, key=_OFFSET)
        if why := effect.may_set_any_variable:
            insort(self._setting_any.setdefault(why, []), site, key=_OFFSET)


def _last(sites: list[Site], start: int, end: int) -> Site | None:
    at = bisect_left(sites, end, key=_OFFSET)
    return sites[at - 1] if at and sites[at - 1].offset > start else None
