"""For one option: which uses take the new name, and where the old one is set to a copy.

Renaming every use keeps a build exactly as it is. A split keeps the old name from one point on,
and is made only where each use is known to be on one side of that point.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Order, Region, Side
from codemods.model.policies import Policy
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site, Unit
from codemods.rules.names import old_name_copies
from codemods.rules.names.option_blocks import OptionBlocks
from codemods.rules.names.spans import Span, SpanFinder
from codemods.rules.names.uses import CannotRename, why_not_edited
from codemods.rules.rename_options.uses import RULE, is_editable

_OPTION_HONOURS_VARIABLES = (3, 13)
_WRITTEN_DOWN = re.compile("cmakedefine|_FROM_VARIABLE|CMAKE_TRY_COMPILE_PLATFORM_VARIABLES")
_FOR_A_SPLIT = "# The code below changes options under their old names."


class Rewrite(NamedTuple):
    renamed: list[Use]
    copies: list[Edit]
    is_split: bool = False


class Strategy:
    def __init__(self, model: Model, old: str, new: str, uses: Sequence[Use], number: int) -> None:
        self.model, self.project = model, model.project
        self.old, self.new, self.number = old, new, number
        self.uses = uses
        self.renamable = [use for use in uses if not use.via]
        self.kept = [use for use in uses if use.via]
        self.declarations = [use.site for use in self.renamable if use.declares]

    def rewrite(self, unseen: Sequence[Use]) -> Rewrite:
        """Raises `CannotRename` if no rewrite is sure to keep the build.

        A split serves the `unseen` readers too. Otherwise that is left to the caller.
        """
        # A prefix is to end a clash, so the old name should go. A name that is chosen afresh
        # says what the user asks for, and need not suit what the project makes of that.
        # An `option()` in unseen code may drop the normal variable that a split leaves it.
        if self.new.endswith(self.old.split("_", 1)[-1]) or unseen:
            with suppress(CannotRename):
                return self.renaming_only()
        assignments = [u for u in self.uses if u.writes and not u.access & Access.SETS_CACHE]
        if assignments and not any(_reads_another_scope(self.model, u) for u in self.uses):
            for region in self._regions():
                if any(side_of(region, use) is Side.INSIDE for use in assignments):
                    if split := self._split(region, [*self.uses, *unseen]):
                        return split
        return self.renaming_only()

    def renaming_only(self) -> Rewrite:
        for use in self.kept:
            self._refuse_unless_a_copy_serves(use)
        removals = [use.site for use in self.renamable if _removes_the_entry(use)]
        if removals and any(map(_may_notice_undefined, self.kept)):
            raise CannotRename(
                f"{self.project.place(removals[0])} removes its cache entry, and code that reads "
                "the old name would go on seeing the old one"
            )
        return Rewrite(self.renamable, self._copies_around(self.kept))

    def _refuse_unless_a_copy_serves(self, use: Use) -> None:
        if not (use.writes or use.access is Access.CACHE or _reads_another_scope(self.model, use)):
            return
        verb, where = "sets" if use.is_certain else "may set", self.project.place(use.site)
        if not use.writes:
            what = "its cache entry" if use.access is Access.CACHE else "another folder's variable"
            raise CannotRename(f"{where} reads {what} by the old name")
        if use.is_option and self._yields_to_copy(use.site):
            if any(side_of(region, use) is Side.INSIDE for region in self._regions()):
                return
            raise CannotRename(f"{where} declares it too, and may come first")
        if hazard := self.model.respelling_hazard(use, self.old, self.new):
            raise CannotRename(f"{use.via} at {where} sets it, and {hazard}")
        if not is_editable(use.site):
            raise CannotRename(f"{where} {verb} it, and is {why_not_edited(use.site)}")
        raise CannotRename(f"{where} {verb} it through a name that cannot be changed")

    def _yields_to_copy(self, site: Site) -> bool:
        version = self.project.minimum_version(site.file) or ()
        if site.name != "option" or version < _OPTION_HONOURS_VARIABLES:
            return False
        return self.model.policy(site, "CMP0077") is Policy.NEW

    def _regions(self) -> Iterator[Region]:
        for declaration in reversed(self.declarations):
            last = self.model.analysis(OptionBlocks).around(declaration)[-1]
            regions = self.model.regions_after(last)
            if last is not declaration:
                regions += self.model.regions_after(declaration)[:1]
            for region in regions:
                if is_editable(region.point):
                    yield region

    def _split(self, region: Region, uses: Sequence[Use]) -> Rewrite | None:
        renamed: list[Use] = []
        inside: list[Use] = []
        readers: list[Use] = []
        for use in uses:
            side = side_of(region, use)
            if use.access is Access.CACHE or side is Side.OUTSIDE:
                if use.via and use.access is not Access.READ:
                    return None
                (readers if use.via else renamed).append(use)
            elif side is Side.INSIDE and not needs_the_cache(self.model, region, use):
                inside.append(use)
            elif side or not use.via:
                return None
        code = self._copy(region.point, [*inside, *readers])
        edits = old_name_copies.copy_after(region.point, _FOR_A_SPLIT, code, self.number)
        return Rewrite(renamed, edits + self._copies_around(readers), is_split=True)

    def _copies_around(self, readers: Sequence[Use]) -> list[Edit]:
        finder, edits = SpanFinder(self.model, RULE, self.renamable), []
        if site := finder.outdating(readers):
            where = self.project.place(site)
            raise CannotRename(f"{where} both changes it and runs code that reads the old name")
        is_lost = any(map(self._may_be_read_later, readers))
        for span in finder.around(readers):
            comment = old_name_copies.for_readers(span.readers)
            code = self._copy(span.first, readers)
            edits += old_name_copies.copy_before(span.first, comment, code, self.number)
            if not (is_lost or span.stays_set or self._scope_ends_after(span)):
                order = old_name_copies.UNSETTING + self.number
                last = span.last
                edits.append(last.file.insert_after(last.statement, f"unset({self.old})", order))
        return edits

    def _may_be_read_later(self, use: Use) -> bool:
        """Whether the name is handed on out of sight, or only written down for a later reader."""
        if use.passed and not use.passed.is_complete:
            return True
        if not use.is_certain and self.old in use.site.words:
            return True
        return self.model.analysis(_write_a_name_down, use.places)

    def _scope_ends_after(self, span: Span) -> bool:
        """Whether a function or an inner directory ends before it runs any other code."""
        site, unit = span.last, span.last.unit
        if site.definition:
            has_own_scope = site.definition.name == "function"
        else:
            has_own_scope = site.file.is_directory and not site.file.calls("project")
        if not has_own_scope:
            return False
        later = self.model.analysis(_last_to_run_code, unit, site.file)
        return not later or later.offset < span.first.offset or span.holds(later)

    def _copy(self, point: Site, readers: Sequence[Use]) -> str:
        line = f'set({self.old} "${{{self.new}}}")'
        if not any(map(_may_notice_undefined, readers)) or self._is_defined_at(point):
            return line
        may_vanish = any(_may_unset(self.model, use) for use in self.renamable)
        otherwise = f"else()\n  unset({self.old})\n" if may_vanish else ""
        return f"if(DEFINED {self.new})\n  {line}\n{otherwise}endif()"

    def _is_defined_at(self, site: Site) -> bool:
        for declaration in self.declarations:
            if declaration.name in ("option", "set"):
                if declaration is site or self.model.runs_before(declaration, site) is Order.ALWAYS:
                    return True
        return False


def _write_a_name_down(_: Model, sites: Sequence[Site]) -> bool:
    return any(_WRITTEN_DOWN.search(site.command.text) for site in sites)


def _last_to_run_code(model: Model, unit: Unit, file: Listfile) -> Site | None:
    for site in reversed(file.sites_by_unit[unit]):
        callees = model.callees(site)
        if callees.units or callees.absence:
            return site
    return None


def side_of(region: Region, use: Use) -> Side:
    side = Side(0)
    for place in use.places:
        side |= region.side(place)
    return side


def _may_notice_undefined(use: Use) -> bool:
    """Whether an empty variable could act otherwise than none."""
    return bool(use.site.file.aside) or use.declares or use.tells_empty_from_unset


def _removes_the_entry(use: Use) -> bool:
    return use.site.name == "unset" and Access.FORCE in use.access


def _reads_another_scope(model: Model, use: Use) -> bool:
    """It sees the variable as another directory left it, on whichever side it stands itself."""
    getters = model.project.calls("get_directory_property")
    return any(site in use.places for site in getters if "DEFINITION" in site.words)


def needs_the_cache(model: Model, region: Region, use: Use) -> bool:
    """Whether a use would not work on a normal variable with no cache entry behind it."""
    if Access.CACHE in use.access or Access.FORCE in use.access:
        return True
    if Access.PARENT in use.access and region.is_own_scope(use.site):
        return True
    return _may_unset(model, use)


def _may_unset(model: Model, use: Use) -> bool:
    calls = map(model.call, (use.passed or use).places)
    return Access.WRITE in use.access and any(call and call.may_unset for call in calls)
