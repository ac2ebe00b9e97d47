"""Where in one file or definition each variable may be set."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict

from codemods.model.call_graph import sites_in
from codemods.model.effect import AnyVariable
from codemods.model.effects import Effects
from codemods.model.patterns import PatternIndex
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Site, Unit, file_of


class Timeline:
    """Keeps offsets. A command that runs other code is read only once a question spans it."""

    def __init__(self, unit: Unit, effects: Effects, index: WriteIndex) -> None:
        self._unit, self._effects, self._index = unit, effects, index
        self._sites = file_of(unit).sites_by_offset
        self._unread = [site.offset for site in sites_in(unit) if effects.may_set_unspelled(site)]
        self._asked: set[str] = set()
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_pattern: PatternIndex[int] = PatternIndex()
        self._setting_any: dict[AnyVariable, list[int]] = {}

    def last(self, name: str, start: int, end: int) -> Site | None:
        """The last command between two offsets that may set the variable."""
        last = start
        for offsets in self._setting(name):
            if (at := bisect_left(offsets, end)) and offsets[at - 1] > last:
                last = offsets[at - 1]
        while site := self._read_last(last, end):
            if self._effects.of(site).writes_of(name):
                return site
        return self._sites[last] if last > start else None

    def between(self, name: str, start: int, end: int) -> list[Site]:
        """All commands between two offsets that may set the variable."""
        while self._read_last(start, end):
            pass
        found: set[int] = set()
        for offsets in self._setting(name):
            found.update(offsets[bisect_right(offsets, start) : bisect_left(offsets, end)])
        return [self._sites[offset] for offset in sorted(found)]

    def may_set_any_variable(self, start: int, end: int) -> AnyVariable:
        """Whether, and why, a command between two offsets may set variables that it hides."""
        while self._read_last(start, end):
            pass
        found = AnyVariable.NO
        for why, offsets in self._setting_any.items():
            if why > found and (at := bisect_left(offsets, end)) and offsets[at - 1] > start:
                found = why
        return found

    def _setting(self, name: str) -> list[list[int]]:
        if name not in self._asked:
            self._asked.add(name)
            for write in self._index.in_unit(self._unit, name):
                insort(self._by_name[name], write.site.offset)
        lists = [self._by_name[name]] if name in self._by_name else []
        for _, offsets in self._by_pattern.matching(name):
            lists.append(offsets)
        return lists

    def _read_last(self, start: int, end: int) -> Site | None:
        """Notes what the last unread command between two offsets sets, and gives that command."""
        at = bisect_left(self._unread, end)
        if not at or self._unread[at - 1] <= start:
            return None
        offset = self._unread.pop(at - 1)
        effect = self._effects.of(self._sites[offset])
        for name in effect.named:
            insort(self._by_name[name], offset)
        for pattern in effect.partly_known:
            insort(self._by_pattern[pattern], offset)
        if why := effect.may_set_any_variable:
            insort(self._setting_any.setdefault(why, []), offset)
        return self._sites[offset]
