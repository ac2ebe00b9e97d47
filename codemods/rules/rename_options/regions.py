"""Which commands see a normal variable that is set at a given point."""

import enum
from collections.abc import Iterator

from codemods.cst.nodes import last_command
from codemods.project.entries import Entries, Unit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.project.sites import Site


class Side(enum.Flag):
    """A command that can run in several ways has several sides, and one that never runs none."""

    INSIDE = enum.auto()
    """It runs after the point, in its directory or below."""
    OUTSIDE = enum.auto()
    """It runs before the point, or in a directory that the variable does not reach."""
    EITHER = INSIDE | OUTSIDE


def points_after(project: Project, site: Site) -> Iterator[Site]:
    """Statements after which `site` is over, nearest first, up to the end of its directory."""
    seen: set[Unit] = set()
    current: Site | None = site
    while current and not current.definition and current.unit not in seen:
        seen.add(current.unit)
        yield current
        yield from (head.opener for head in current.enclosing())
        current = _only_includer(project, current.file)


def _only_includer(project: Project, file: Listfile) -> Site | None:
    entries = project.analysis(Entries).of(file)
    is_included = len(entries) == 1 and entries[0].name == "include"
    return entries[0] if is_included and not entries[0].definition else None


class Region:
    """What follows `point`, a statement outside any definition."""

    def __init__(self, project: Project, point: Site) -> None:
        self.project, self.point = project, point
        self._entries = project.analysis(Entries)
        self._sides: dict[Unit, Side] = {}
        # In each file from the point's own to its directory's: where, and whether it is sure.
        self._anchors: dict[Unit, tuple[Site, bool]] = {}
        anchor: Site | None = point
        is_sure = True
        while anchor and anchor.unit not in self._anchors:
            self._anchors[anchor.unit] = (anchor, is_sure)
            self._last = anchor.file
            returns = [site for site in anchor.file.calls("return") if not site.definition]
            is_sure &= not anchor.parent and all(site.offset > anchor.offset for site in returns)
            anchor = _only_includer(project, anchor.file)

    def is_own_scope(self, site: Site) -> bool:
        """Whether `PARENT_SCOPE` at `site` may lead out of the region."""
        if site.definition:
            return site.definition.name == "macro"
        return site.file in self._anchors or site.file.path.name != "CMakeLists.txt"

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

    def _of_unit(self, unit: Unit) -> Side:
        if unit not in self._sides:
            side, seen, pending = Side(0), {unit}, [unit]
            while pending and side is not Side.EITHER:
                current = pending.pop()
                entries = self._entries.of(current)
                if not entries:
                    side |= self._of_start(current)
                for entry in entries:
                    if entry.unit in self._anchors:
                        side |= self.side(entry)
                    elif entry.unit not in seen:
                        seen.add(entry.unit)
                        pending.append(entry.unit)
            # A module that is included in several places leaves the variable in each of them.
            if Side.OUTSIDE in side and self._last.path.name != "CMakeLists.txt":
                side = Side.EITHER
            self._sides[unit] = side
        return self._sides[unit]

    def _of_start(self, unit: Unit) -> Side:
        """The side of what no known command runs."""
        if isinstance(unit, Site):
            return Side(0)
        if unit.path.name != "CMakeLists.txt":
            return Side.EITHER
        return Side.OUTSIDE if self._last.path.is_relative_to(unit.path.parent) else Side.EITHER
