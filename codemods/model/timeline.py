"""Where in one file or definition each variable may be set."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from operator import attrgetter

from codemods.language.roles import Access
from codemods.language.signatures import is_built_in
from codemods.model.call_graph import sites_in
from codemods.model.callees import RUNS_FILES
from codemods.model.calls import Calls, Write
from codemods.model.effects import Effects, sets_nothing
from codemods.model.patterns import PatternIndex
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_OFFSET = attrgetter("offset")
_SETS_OTHER_NAMES = {*RUNS_FILES, "cmake_language", "cmake_parse_arguments", "project"}


def _may_set_unspelled(site: Site) -> bool:
    if site.name in _SETS_OTHER_NAMES or not is_built_in(site.name):
        return True
    return "{" in site.command.text and not sets_nothing(site.name)


def bare_offsets(file: Listfile, name: str) -> list[int]:
    """Where the name stands outside `${}`. Other code cannot set it, and need not be parsed."""
    return [at for at in file.offsets_of(name) if file.text[at - 1 : at] != "{"]


class Timelines:
    def __init__(self, project: Project, calls: Calls, effects: Effects) -> None:
        self._project, self._calls, self.effects = project, calls, effects
        self._timelines: dict[Unit, Timeline] = {}
        self._in_files: dict[tuple[Listfile, str], list[Write]] = {}
        self._by_unit: dict[tuple[Listfile, str], dict[Unit, list[Site]]] = {}

    def of(self, unit: Unit) -> "Timeline":
        if unit not in self._timelines:
            self._timelines[unit] = Timeline(unit, self.effects, partial(self._in_unit, unit))
        return self._timelines[unit]

    def spelled_writes(self, name: str) -> list[Write]:
        """Every write in the project that spells the name out."""
        return [w for file in self._project.files_with(name) for w in self._in_file(file, name)]

    def _in_file(self, file: Listfile, name: str) -> list[Write]:
        if (file, name) not in self._in_files:
            sites = dict.fromkeys(map(file.site_at, bare_offsets(file, name)))
            self._in_files[file, name] = [
                write
                for site in sites
                if site and (call := self._calls.of(site))
                for write in call.writes
                if site.words[write.argument] == name and Access.PREFIX not in write.access
            ]
        return self._in_files[file, name]

    def _in_unit(self, unit: Unit, name: str) -> list[Site]:
        key = (unit.file if isinstance(unit, Site) else unit, name)
        if key not in self._by_unit:
            self._by_unit[key] = defaultdict(list)
            for write in self._in_file(*key):
                self._by_unit[key][write.site.unit].append(write.site)
        return self._by_unit[key][unit]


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
        return _last(self._open, start, end) is not None

    def _lists(self, name: str) -> list[list[Site]]:
        computed = [sites for _, sites in self._by_pattern.matching(name)]
        return [self._spelled(name), self._by_name.get(name, []), *computed]

    def _last_known(self, name: str, start: int, end: int) -> Site | None:
        last = None
        for sites in self._lists(name):
            if site := _last(sites, start, end):
                last, start = site, site.offset
        return last

    def _read(self, start: int, end: int) -> bool:
        """In order, since a name is computed from what earlier commands set."""
        has_read = False
        while _last(self._unread, start, end):
            site, has_read = self._unread.pop(bisect_right(self._unread, start, key=_OFFSET)), True
            effect = self._effects.of(site)
            for name in effect.named:
                insort(self._by_name[name], site, key=_OFFSET)
            for pattern in {name for name, _ in effect.partly_known() if name.has_known_part}:
                insort(self._by_pattern[pattern], site, key=_OFFSET)
            if effect.may_set_anything:
                insort(self._open, site, key=_OFFSET)
        return has_read


def _last(sites: list[Site], start: int, end: int) -> Site | None:
    at = bisect_left(sites, end, key=_OFFSET)
    return sites[at - 1] if at and sites[at - 1].offset > start else None


def _span(sites: list[Site], start: int, end: int) -> slice:
    return slice(bisect_right(sites, start, key=_OFFSET), bisect_left(sites, end, key=_OFFSET))
