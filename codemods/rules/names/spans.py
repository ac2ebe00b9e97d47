"""Where to set an old name for the code that goes on reading it, and where to unset it again."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst import last_command
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.listfile import Listfile, Site, Unit
from codemods.rules.names.option_blocks import OptionBlocks
from codemods.rules.names.uses import may_edit, takes_lines

_MOST_PLACES = 3
"""Readers in more files or functions than this are served together, from the top listfile."""

_DEFERRING = ("cmake_language", "subdirs", "variable_watch")

Points = dict[Site, set[str]]
"""Commands that lead to a reader, each with what a comment calls its readers."""


class Span(NamedTuple):
    """Statements in a row, during which the option keeps its value."""

    first: Site
    last: Site
    readers: set[str]
    stays_set: bool = False
    """Nothing may be unset after it."""

    def holds(self, site: Site) -> bool:
        return self.first.offset <= site.offset <= _end_of(self.last)


class SpanFinder:
    def __init__(self, model: Model, rule: str, uses: Iterable[Use]) -> None:
        """No span goes across one of `uses` that writes."""
        self._model, self._rule = model, rule
        self._writes = [place for use in uses if use.writes for place in use.places]

    def around(self, readers: Sequence[Use], top: Listfile | None = None) -> list[Span]:
        """With `top`, the spans are in that listfile wherever they can be."""
        points, is_deferred = self._nearest(readers)
        is_many = len({point.unit for point in points}) > _MOST_PLACES
        by_unit: dict[Unit, Points] = defaultdict(dict)
        for point, names in self._lifted(points, is_many or bool(top), top).items():
            by_unit[point.unit][point] = names
        spans = [span for found in by_unit.values() for span in self._joined(found)]
        if is_deferred:
            return [span._replace(stays_set=True) for span in spans]
        inner = self._inside_others(spans)
        return [s._replace(stays_set=s.last in inner or not self._may_edit(s.last)) for s in spans]

    def outdating(self, readers: Sequence[Use]) -> Site | None:
        """A command that changes the option and goes on to a reader, with no line between."""
        for point in self._nearest(readers)[0]:
            if not self._is_written(point, point):
                continue
            if point.name == "while":
                return point
            # A path of which nothing is known may lead to any file, but hardly to both.
            for units in map(self._model.reachable, self._model.callees(point).units):
                is_read = any(place.unit in units for use in readers for place in use.places)
                if is_read and any(each is point or each.unit in units for each in self._writes):
                    return point
        return None

    def _may_edit(self, site: Site) -> bool:
        return may_edit(site, self._rule)

    def _nearest(self, readers: Sequence[Use]) -> tuple[Points, bool]:
        """The nearest commands that lead to the readers, in files that may be edited.

        Also whether a reader may run only after such a command has ended.
        """
        points: Points = defaultdict(set)
        is_deferred = False
        for use in readers:
            pending, seen = [(place, use.via) for place in self._outer(use)], set()
            for site, name in pending:
                is_deferred |= site.name in _DEFERRING
                if takes_lines(self._model, site):
                    points[site].add(name)
                elif site.unit not in seen:
                    seen.add(site.unit)
                    model, unit = self._model, site.unit
                    for caller in [*model.callers(unit), *called_by_name(model, unit)]:
                        pending.append((caller, _what_it_runs(caller)))
        return points, is_deferred

    def _outer(self, use: Use) -> list[Site]:
        """Its places, without those between two that will share a span. There may be thousands."""
        if len(use.places) < 3 or not self._model.analysis(_are_in_a_row, use.places):
            return list(use.places)
        kept, pending = [], [(0, len(use.places) - 1)]
        for low, high in pending:
            first, last = use.places[low], use.places[high]
            if high - low < 2 or self._share_a_span(first, last):
                kept += [first, last]
            else:
                middle = (low + high) // 2
                pending += [(low, middle), (middle + 1, high)]
        return kept

    def _share_a_span(self, first: Site, last: Site) -> bool:
        if first.opener.parent is not last.opener.parent:
            return False
        are_editable = takes_lines(self._model, first) and takes_lines(self._model, last)
        return are_editable and not self._is_written(first.opener, last.opener)

    def _lifted(self, points: Points, leaves_files: bool, top: Listfile | None) -> Points:
        """A general function is no place for a line about one option, so its callers get it."""
        lifted: Points = defaultdict(set)
        pending, seen = list(points.items()), set()
        for site, names in pending:
            if site.unit in seen:
                continue
            if (site.definition or leaves_files) and self._may_leave(site.unit, top):
                seen.add(site.unit)
                pending += [(caller, names) for caller in self._model.callers(site.unit)]
            else:
                lifted[site] |= names
        return lifted

    def _may_leave(self, unit: Unit, top: Listfile | None) -> bool:
        model, callers = self._model, self._model.callers(unit)
        if isinstance(unit, Site):
            is_entry = model.has_other_callers(unit)
        else:
            is_entry = unit is top if top else bool(unit.calls("project"))
        if is_entry or not callers:
            return False
        return all(takes_lines(model, c) and not self._is_written(c, c) for c in callers)

    def _joined(self, points: Points) -> list[Span]:
        """For the points of one file or function."""
        spans: list[Span] = []
        hoisted = [(self._hoisted(point, len(points) > 1), point) for point in points]
        for statement, point in sorted(hoisted, key=lambda pair: pair[0].offset):
            span = self._widened(statement, points[point])
            before = spans[-1] if spans else None
            if before and before.first.parent is span.first.parent:
                if before.first is span.first or not self._is_written(before.first, statement):
                    span = span._replace(first=before.first, readers=before.readers | span.readers)
                    spans.pop()
            spans.append(span)
        return spans

    def _hoisted(self, point: Site, has_others: bool) -> Site:
        """Out of loops; and out of all blocks, if that lets it share its lines with others."""
        statement = point.opener
        for head in point.enclosing():
            if self._is_written(head.opener, head.opener):
                break
            if has_others or head.name == "foreach" or not self._may_edit(head):
                statement = head.opener
        return statement

    def _widened(self, statement: Site, readers: set[str]) -> Span:
        """No line goes into a block of declarations, or into a suppressed range."""
        block = self._model.analysis(OptionBlocks).around(statement)
        first = statement if self._is_written(block[0], statement) else block[0]
        if not self._may_edit(first):
            for earlier in reversed(first.file.sites[: first.file.sites.index(first)]):
                if self._may_edit(earlier) or self._is_written(earlier.opener, statement):
                    break
                if earlier.parent is first.parent:
                    first = earlier.opener
        return Span(first, block[-1], readers)

    def _inside_others(self, spans: Sequence[Span]) -> set[Site]:
        """The ends of spans that run inside another span, which still needs the name."""
        by_unit: dict[Unit, list[Span]] = defaultdict(list)
        for span in spans:
            by_unit[span.first.unit].append(span)
        inner = set()
        for unit, found in by_unit.items():
            starts = sorted(span.first.offset for span in found)
            ends = sorted(_end_of(span.last) for span in found)
            for span in spans:
                for site in self._model.during(span.last, unit):
                    holding = bisect_right(starts, site.offset) - bisect_left(ends, site.offset)
                    is_in_itself = span.first.unit is unit and span.holds(site)
                    if holding > int(is_in_itself):
                        inner.add(span.last)
        return inner

    def _is_written(self, first: Site, last: Site) -> bool:
        """Whether the option may change in these statements, or between them."""
        offsets = self._offsets_of_writes(first.unit)
        index = bisect_left(offsets, first.offset)
        return index < len(offsets) and offsets[index] <= _end_of(last)

    @cached_method
    def _offsets_of_writes(self, unit: Unit) -> list[int]:
        return sorted(s.offset for write in self._writes for s in self._model.during(write, unit))


def called_by_name(model: Model, unit: Unit) -> list[Site]:
    """Each `cmake_language()` that may call a definition, or include a file."""
    sites = model.project.calls("cmake_language")
    if not sites or not model.has_other_callers(unit):
        return []
    if isinstance(unit, Site):
        pattern = r"\{|" + re.escape(unit.words[0])
    else:
        pattern = rf"(?s)include\b.*\b{re.escape(unit.path.stem)}\b"
    return [site for site in sites if re.search(pattern, site.command.text, re.IGNORECASE)]


def _are_in_a_row(_: Model, sites: Sequence[Site]) -> bool:
    return all(a.unit is b.unit and a.offset < b.offset for a, b in pairwise(sites))


def _end_of(site: Site) -> int:
    """Where the last command of its statement starts."""
    return last_command(site.statement).offset


def _what_it_runs(entry: Site) -> str:
    if entry.name not in ("add_subdirectory", "include", "find_package"):
        return f"{entry.command.name}()"
    name = entry.words[0].rstrip("/").rpartition("/")[2]
    return name if re.fullmatch(r"[^$]+", name) else "The included code"
