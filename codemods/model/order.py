"""Which of two commands runs first, and which commands see a variable that one of them sets."""

import enum
from collections import defaultdict
from collections.abc import Iterator

from codemods.caching import cached_method
from codemods.cst.nodes import last_command
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.effects import Effects
from codemods.model.graphs import gathered, reachable
from codemods.project.listfile import Listfile, Site, Unit


class Order(enum.Enum):
    ALWAYS = enum.auto()
    NEVER = enum.auto()
    MAYBE = enum.auto()


class Side(enum.Flag):
    """A command that can run in several ways has several sides, and one that never runs none."""

    INSIDE = enum.auto()
    """It runs after the point, in its directory or below."""
    OUTSIDE = enum.auto()
    """It runs before the point, or in a directory that the variable does not reach."""
    EITHER = INSIDE | OUTSIDE


class Ordering:
    def __init__(self, graph: CallGraph, effects: Effects) -> None:
        self._graph, self._effects = graph, effects
        self._around: dict[Unit, frozenset[Unit]] = {}
        # The call graph turned round, as far as it was walked: each call with what it runs.
        self._calls: dict[Unit, dict[Site, set[Unit]]] = defaultdict(lambda: defaultdict(set))

    def during(self, site: Site, unit: Unit) -> list[Site]:
        """The commands of `unit` during which `site` can run."""
        if site.unit is unit:
            return [site]
        return self._calls_running(site.unit, unit) if unit in self._leading_to(site.unit) else []

    @cached_method
    def _calls_running(self, inner: Unit, outer: Unit) -> list[Site]:
        around, found = self._leading_to(inner), []
        for call, callees in self._calls[outer].items():
            if inner in callees or not callees.isdisjoint(around):
                found.append(call)
        return sorted(found, key=lambda call: call.offset)

    def _leading_to(self, start: Unit) -> frozenset[Unit]:
        """The units during which `start` can run."""
        return gathered(start, self._calling, self._calling, self._around)

    def _calling(self, unit: Unit) -> list[Unit]:
        callers = self._graph.callers(unit)
        for caller in callers:
            self._calls[caller.unit][caller].add(unit)
        return [caller.unit for caller in callers]

    def is_unconditional(self, site: Site) -> bool:
        """Whether the command runs each time that its unit does."""
        first_exit = self._first_exit(site.unit)
        return site.parent is site.definition and (
            not first_exit or first_exit.offset > site.offset
        )

    @cached_method
    def _first_exit(self, unit: Unit) -> Site | None:
        return next(filter(self._may_exit, sites_in(unit)), None)

    def _may_exit(self, site: Site) -> bool:
        is_macro = any(definition.name == "macro" for definition in self._graph.definitions(site))
        if is_macro or site.name == "cmake_language":
            return self._effects.of(site, on_parent=True).may_return
        if site.name == "include_guard":
            # A file's only guard lets the rest run once. One that is met twice may not.
            return bool(site.parent or site.file.calls("include_guard")[1:])
        return site.name == "return"

    def runs_before(self, first: Site, second: Site) -> Order:
        if self._always_before(first, second):
            return Order.ALWAYS
        return Order.MAYBE if self._may_be_before(first, second) else Order.NEVER

    @cached_method
    def _surely_running(self, first: Site) -> dict[Unit, list[Site]]:
        """The commands that cannot run without running `first`, by their unit."""

        def callers(site: Site) -> list[Site]:
            found = self._graph.callers(site.unit) if self.is_unconditional(site) else []
            return [caller for caller in found if self._graph.callees(caller).is_sure]

        by_unit: dict[Unit, list[Site]] = {}
        for site in reachable([first], callers):
            by_unit.setdefault(site.unit, []).append(site)
        return by_unit

    def _always_before(self, first: Site, second: Site) -> bool:
        sure = self._surely_running(first)

        def is_covered(site: Site) -> bool:
            return any(other.precedes_always(site) for other in sure.get(site.unit, ()))

        def callers(site: Site) -> list[Site]:
            return [] if is_covered(site) else self._graph.callers(site.unit)

        for site in reachable([second], callers):
            if not is_covered(site) and self._graph.has_other_callers(site.unit):
                return False
        return True

    def _may_be_before(self, first: Site, second: Site) -> bool:
        if self._may_start_at_any_time(first) or self._may_start_at_any_time(second):
            return True
        shared = self._leading_to(first.unit) & self._leading_to(second.unit)
        for one, other in ((first, second), (second, first)):
            if one.unit is other.unit or one.unit in self._leading_to(other.unit):
                shared |= {one.unit}
        if not shared:
            return True
        return any(
            one.offset < other.offset or one.shares_loop_with(other) or other.name == "subdirs"
            for unit in shared
            for one in self.during(first, unit)
            for other in self.during(second, unit)
        )

    def _may_start_at_any_time(self, site: Site) -> bool:
        return self._is_open(self._leading_to(site.unit)) or self._may_run_at_any_time(site.unit)

    @cached_method
    def _is_open(self, units: frozenset[Unit]) -> bool:
        return any(map(self._may_run_at_any_time, units))

    def _may_run_at_any_time(self, unit: Unit) -> bool:
        if isinstance(unit, Listfile) and unit.is_directory:
            return False
        return self._graph.has_other_callers(unit) or unit in self._leading_to(unit)

    def points_after(self, site: Site) -> Iterator[Site]:
        """Statements after which `site` is over, nearest first, up to the end of its directory."""
        seen: set[Unit] = set()
        current: Site | None = site
        while current and not current.definition and current.unit not in seen:
            seen.add(current.unit)
            yield current
            yield from (head.opener for head in current.enclosing())
            current = self.only_includer(current.file)

    def only_includer(self, file: Listfile) -> Site | None:
        callers = self._graph.callers(file)
        is_included = len(callers) == 1 and callers[0].name == "include"
        return callers[0] if is_included and not callers[0].definition else None


class Region:
    """Where a normal variable is seen that is set after `point`, outside any definition."""

    def __init__(self, graph: CallGraph, ordering: Ordering, point: Site) -> None:
        self.point, self._graph = point, graph
        # In each file from the point's own to its directory's: where, and whether it is sure.
        self._anchors: dict[Unit, tuple[Site, bool]] = {}
        anchor: Site | None = point
        is_sure = True
        while anchor and anchor.unit not in self._anchors:
            self._anchors[anchor.unit] = (anchor, is_sure)
            self._last = anchor.file
            if includer := ordering.only_includer(anchor.file):
                is_sure &= ordering.is_unconditional(anchor)
            anchor = includer

    def is_own_scope(self, site: Site) -> bool:
        """Whether `PARENT_SCOPE` at `site` may lead out of the region."""
        if site.definition:
            return site.definition.name == "macro"
        return site.file in self._anchors or not site.file.is_directory

    def side(self, site: Site) -> Side:
        if site.unit not in self._anchors:
            return self._of_unit(site.unit)
        anchor, is_sure = self._anchors[site.unit]
        if site.shares_loop_with(anchor):
            return Side.EITHER
        end = last_command(anchor.statement).offset if anchor is self.point else anchor.offset
        if site.offset <= end:
            return Side.OUTSIDE
        return Side.INSIDE if is_sure and anchor.precedes_always(site) else Side.EITHER

    @cached_method
    def _of_unit(self, unit: Unit) -> Side:
        side, seen, pending = Side(0), {unit}, [unit]
        while pending and side is not Side.EITHER:
            current = pending.pop()
            callers = self._graph.callers(current)
            if isinstance(current, Site) and self._graph.is_called_indirectly(current):
                side = Side.EITHER
            elif not callers:
                side |= self._of_start(current)
            for caller in callers:
                if caller.unit in self._anchors:
                    side |= self.side(caller)
                elif caller.unit not in seen:
                    seen.add(caller.unit)
                    pending.append(caller.unit)
        # A module that is included in several places leaves the variable in each of them.
        if Side.OUTSIDE in side and not self._last.is_directory:
            side = Side.EITHER
        return side

    def _of_start(self, unit: Unit) -> Side:
        """The side of what no known command runs."""
        if isinstance(unit, Site):
            return Side(0)
        if not unit.is_directory:
            return Side.EITHER
        return Side.OUTSIDE if self._last.path.is_relative_to(unit.path.parent) else Side.EITHER
