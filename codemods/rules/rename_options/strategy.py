"""For one option: which uses take the new name, and where the old one is set to a copy.

Renaming every use keeps a build exactly as it is. A split keeps the old name from one point on,
and is made only where each use is known to be on one side of that point.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Order, Region, Side
from codemods.model.policies import Policy
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.rename_options import old_name_copies
from codemods.rules.rename_options.option_blocks import OptionBlocks
from codemods.rules.rename_options.uses import CannotRename, is_editable

_OPTION_HONOURS_VARIABLES = (3, 13)
_FOR_A_SPLIT = "# The code below changes options under their old names."


class Rewrite(NamedTuple):
    renamed: list[Use]
    copies: list[Edit]
    is_split: bool = False


class Strategy:
    def __init__(self, model: Model, old: str, new: str, uses: Sequence[Use], number: int) -> None:
        self.model, self.project = model, model.project
        self.old, self.new, self.number = old, new, number
        self.uses, self.blocks = uses, model.analysis(OptionBlocks)
        self.renamable = [use for use in uses if not use.via]
        self.kept = [use for use in uses if use.via]
        self.declarations = [use for use in self.renamable if use.declares]

    @property
    def _plain_declarations(self) -> list[Site]:
        return [use.site for use in self.declarations if use.site.name in ("option", "set")]

    def rewrite(self) -> Rewrite:
        """Raises `CannotRename` if no rewrite is sure to keep the build."""
        assignments = [
            use for use in self.uses if use.writes and not use.access & Access.SETS_CACHE
        ]
        if assignments and not any(map(_reads_another_scope, self.uses)):
            for region in self._regions():
                if split := self._split(region, assignments):
                    return split
        return self.renaming_only()

    def renaming_only(self) -> Rewrite:
        # Code that may not be edited can declare the name too, if a copy is sure to precede it.
        shared = [use for use in self.kept if use.is_option and self._yields_to_copy(use)]
        others = [use for use in self.kept if not (use.is_option and use in shared)]
        old_name_copies.refuse_writes_to_old_name(self.model, others, self.old, self.new)
        return Rewrite(self.renamable, self._copies(shared) if self.kept else [])

    def _yields_to_copy(self, use: Use) -> bool:
        version = self.project.minimum_version(use.site.file) or ()
        is_honoured = (
            version >= _OPTION_HONOURS_VARIABLES
            and self.model.policy(use.site, "CMP0077") is Policy.NEW
        )
        return use.site.name == "option" and is_honoured

    def _regions(self) -> Iterator[Region]:
        for declaration in reversed(self.declarations):
            last = self.blocks.around(declaration.site)[-1]
            regions = self.model.regions_after(last)
            if last is not declaration.site:
                regions += self.model.regions_after(declaration.site)[:1]
            for region in regions:
                if is_editable(region.point):
                    yield region

    def _split(self, region: Region, assignments: Sequence[Use]) -> Rewrite | None:
        if not any(side_of(region, use) is Side.INSIDE for use in assignments):
            return None
        renamed: list[Use] = []
        inside: list[Use] = []
        readers: list[Use] = []
        for use in self.uses:
            side = side_of(region, use)
            if use.access is Access.CACHE or side is Side.OUTSIDE:
                if use.via and use.access is not Access.READ:
                    return None
                (readers if use.via else renamed).append(use)
            elif side is Side.INSIDE and not needs_the_cache(self.model, region, use):
                inside.append(use)
            elif side or not use.via:
                return None
        edits = [
            *self._copy_after(region.point, inside, _FOR_A_SPLIT),
            *self._copies_at(self._points_before(readers, False)),
        ]
        return Rewrite(renamed, edits, is_split=True)

    def _copies(self, shared: Sequence[Use]) -> list[Edit]:
        if stuck := next((use for use in self.kept if use.access is Access.CACHE), None):
            raise CannotRename(
                f"{self.project.place(stuck.site)} reads its cache entry by the old name"
            )
        removals = [use.site for use in self.renamable if _removes_the_entry(use)]
        if removals and self._minds_undefined(()):
            raise CannotRename(
                f"{self.project.place(removals[0])} removes its cache entry, and code that reads "
                "the old name would go on seeing the old one"
            )
        is_constant = not any(use.writes and not use.declares for use in self.renamable)
        points = self._points_before(self.kept, is_constant)
        if shared or len(points) != 1 or self._is_in_helper():
            for region in self._regions():
                if edits := self._copy_once(region, shared):
                    return edits
        if shared:
            raise CannotRename(
                f"{self.project.place(shared[0].site)} declares it too, and may come first"
            )
        return self._copies_at(points)

    def _is_in_helper(self) -> bool:
        """A general function is no place for a line about one option."""
        return any(place.definition for use in self.kept for place in use.places)

    def _copy_once(self, region: Region, shared: Sequence[Use]) -> list[Edit]:
        """One copy behind the declaration serves all readers, if nothing changes the value."""
        if any(use.writes and Side.INSIDE in side_of(region, use) for use in self.renamable):
            return []
        served = [use for use in self.kept if side_of(region, use) is Side.INSIDE]
        others = [use for use in self.kept if use not in served and side_of(region, use)]
        if not served or any(use in others for use in shared):
            return []
        if others and region.point.parent:
            return []
        comment = old_name_copies.for_readers(use.via for use in served)
        return [
            *self._copy_after(region.point, served, comment),
            *self._copies_at(self._points_before(others, False)),
        ]

    def _copy_after(self, point: Site, readers: Sequence[Use], comment: str) -> list[Edit]:
        is_defined = point in self._plain_declarations or self._is_defined_at(point)
        code = self._code(guarded=not is_defined and self._minds_undefined(readers))
        return old_name_copies.copy_after(point, comment, code, self.number)

    def _points_before(self, readers: Sequence[Use], is_constant: bool) -> dict[Site, set[str]]:
        points: dict[Site, set[str]] = defaultdict(set)
        for use in readers:
            found = old_name_copies.points_before(self.model, use, is_constant=is_constant)
            for point, reader in found.items():
                points[self._above_its_block(point)].add(reader)
        return points

    def _copies_at(self, points: Mapping[Site, set[str]]) -> list[Edit]:
        edits = []
        for point, names in points.items():
            code = self._code(guarded=self._minds_undefined(()) and not self._is_defined_at(point))
            comment = old_name_copies.for_readers(names)
            edits += old_name_copies.copy_before(point, comment, code, self.number)
        return edits

    def _above_its_block(self, point: Site) -> Site:
        first = self.blocks.around(point)[0]
        writes = (use.site for use in self.uses if use.site.file is point.file and use.writes)
        is_set_between = any(first.offset <= site.offset < point.offset for site in writes)
        return point if is_set_between else first

    def _minds_undefined(self, readers: Sequence[Use]) -> bool:
        """A copy stays set, so it must suit every reader of the old name."""
        return any(map(old_name_copies.may_notice_undefined, [*readers, *self.kept]))

    def _code(self, *, guarded: bool) -> str:
        line = f'set({self.old} "${{{self.new}}}")'
        if not guarded:
            return line
        may_vanish = any(_may_unset(self.model, use) for use in self.renamable)
        otherwise = f"else()\n  unset({self.old})\n" if may_vanish else ""
        return f"if(DEFINED {self.new})\n  {line}\n{otherwise}endif()"

    def _is_defined_at(self, site: Site) -> bool:
        plain = self._plain_declarations
        return any(self.model.runs_before(d, site) is Order.ALWAYS for d in plain)


def side_of(region: Region, use: Use) -> Side:
    return reduce(or_, map(region.side, use.places), Side(0))


def _removes_the_entry(use: Use) -> bool:
    return use.site.name == "unset" and Access.FORCE in use.access


def _reads_another_scope(use: Use) -> bool:
    """It sees the variable as another directory left it, on whichever side it stands itself."""
    return any(p.name == "get_directory_property" and "DEFINITION" in p.words for p in use.places)


def needs_the_cache(model: Model, region: Region, use: Use) -> bool:
    """Whether a use would not work on a normal variable with no cache entry behind it."""
    if Access.CACHE in use.access or Access.FORCE in use.access:
        return True
    if Access.PARENT in use.access and region.is_own_scope(use.site):
        return True
    return _may_unset(model, use)


def _may_unset(model: Model, use: Use) -> bool:
    call = model.call(use.site)
    return Access.WRITE in use.access and call is not None and call.may_unset
