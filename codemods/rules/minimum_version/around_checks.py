"""Edits that hide some of the project's settings from its checks of the toolchain."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from codemods.caching import cached_method
from codemods.cst.nodes import last_command
from codemods.language.signatures import is_built_in
from codemods.model.call_graph import sites_in
from codemods.model.callees import Absence
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site, Unit
from codemods.rules.minimum_version.matching import sites_holding
from codemods.rules.minimum_version.triggers import Scan

# What takes the settings over, or may do so in code that cannot be seen.
_TAKERS = frozenset(
    "add_executable add_library add_subdirectory subdirs project enable_language "
    "configure_file".split()
)
_LEAVERS = ("return", "break", "continue")
_PLAIN_MODULE_COMMAND = re.compile(
    r"check_\w+|test_big_endian|cmake_(push|pop|reset)_check_state|cmake_dependent_option"
    r"|add_feature_info|find_package_handle_standard_args|pkg_\w+"
)
_PLAIN_PACKAGES = ("Threads", "PkgConfig")


class Stretches:
    """Runs of statements that hold checks, and that have no other use for some variables."""

    def __init__(self, scan: Scan, names: Sequence[str], checks: Sequence[Site]) -> None:
        self._model, self._names = scan.model, names
        self._uses = set(sites_holding(scan.project, names))
        for check in checks:
            for name in names:
                self._uses.update(scan.writes(check, name))
        self._clear_units: dict[Unit, bool] = {}
        self._anchors = {check: self._around(check, ()) for check in checks}
        self._stretch_of: dict[Site, list[Site]] = {}
        self._join_neighbours()

    def _around(self, site: Site, callers: tuple[Unit, ...]) -> list[Site] | None:
        """The largest statements that lead to a check, and that are clear."""
        anchor = site.opener
        if not self._is_clear(anchor) or site.file.aside:
            return None
        for head in site.enclosing():
            if not self._is_clear(head.opener):
                return [anchor]
            anchor = head.opener
        unit = site.unit
        calls = self._model.callers(unit)
        # A module or a macro that is run from all over is better changed in itself.
        is_run_from_one_file = len({call.file for call in calls}) == 1
        if not is_run_from_one_file or unit in callers or self._model.has_other_callers(unit):
            return [anchor]
        anchors = []
        for call in calls:
            if not (outer := self._around(call, (*callers, unit))):
                return [anchor]
            anchors += outer
        return anchors

    def _join_neighbours(self) -> None:
        by_body: dict[tuple[Listfile, Site | None], set[Site]] = defaultdict(set)
        for anchors in self._anchors.values():
            for anchor in anchors or ():
                by_body[anchor.file, anchor.parent].add(anchor)
        for anchors_in_body in by_body.values():
            stretch: list[Site] = []
            for anchor in sorted(anchors_in_body, key=lambda site: site.offset):
                if stretch and not all(map(self._is_clear, _between(stretch[-1], anchor))):
                    stretch = []
                stretch.append(anchor)
                self._stretch_of[anchor] = stretch

    @cached_method
    def _is_clear(self, opener: Site) -> bool:
        """Whether a statement runs to its end, and nothing in it minds the variables."""
        sites = [] if opener.name in ("function", "macro") else _sites_of(opener)
        return all(self._is_clear_command(site) and not _leaves(site, opener) for site in sites)

    def _is_clear_command(self, site: Site) -> bool:
        if site in self._uses or (site.name in _TAKERS and "IMPORTED" not in site.words):
            return False
        if "CMAKE_${" in site.command.text:
            return False
        callees = self._model.callees(site)
        if callees.absence and not _is_plain(site, callees.absence):
            return False
        return all(map(self._is_clear_unit, callees.units))

    def _is_clear_unit(self, unit: Unit) -> bool:
        if unit not in self._clear_units:
            self._clear_units[unit] = False  # What calls itself is not followed.
            sites = sites_in(unit)
            is_macro = isinstance(unit, Site) and unit.name == "macro"
            leaves_caller = is_macro and any(_leaves(site, None) for site in sites)
            self._clear_units[unit] = not leaves_caller and all(map(self._is_clear_command, sites))
        return self._clear_units[unit]

    def hiding(self, check: Site, hide: str) -> list[Edit]:
        """Saves the variables above the check's stretches, and restores them below.

        `hide` is the command that hides a variable, with `{}` for its name.
        """
        edits, what = [], "flags" if "FLAGS" in self._names[0] else "language standard"
        for anchor in self._anchors[check] or ():
            first, last = self._stretch_of[anchor][0], self._stretch_of[anchor][-1]
            above = f"# These checks run without the project's {what}.\n"
            below = ""
            for name in self._names:
                # One stretch can run within another, from a macro or a module.
                saved = f"{_prefix(first)}saved_{name.removeprefix('CMAKE_')}"
                above += f'set({saved} "${{{name}}}")\n{hide.format(name)}\n'
                # An empty standard is an error, and flags are a text that may hold a semicolon.
                value = f'"${{{saved}}}"' if "FLAGS" in name else f"${{{saved}}}"
                below += f"set({name} {value})\n"
            edits.append(first.file.insert_before(first.statement, above))
            edits.append(last.file.insert_after(last.statement, below))
        return edits

    def moving(self, writes: Iterable[Site]) -> list[Edit] | None:
        """Moves the settings below the checks, if those are all in one stretch beside them."""
        stretches = {id(stretch): stretch for stretch in self._stretch_of.values()}
        if len(stretches) != 1 or not all(self._anchors.values()):
            return None
        (stretch,) = stretches.values()
        first, last = stretch[0], stretch[-1]
        sets = sorted(set(writes), key=lambda site: site.offset)
        for write in sets:
            is_beside = write.file is first.file and write.parent is first.parent
            is_plain = write.name == "set" and "{" not in write.command.text
            if not (is_beside and is_plain and write.offset < first.offset):
                return None
        if not all(self._is_clear(site) for site in _between(sets[0], first) if site not in sets):
            return None
        cuts = dict(write.file.cut(write.statement) for write in sets)
        return [*cuts, last.file.paste_after(last.statement, "".join(cuts.values()))]


def _sites_of(opener: Site) -> list[Site]:
    """The commands of a statement, without the bodies of the definitions in it."""
    end = last_command(opener.statement).offset
    sites = opener.file.sites_between(opener.offset, end + 1)
    return [site for site in sites if site.unit is opener.unit]


def _between(first: Site, last: Site) -> list[Site]:
    """The statements between two of one body."""
    sites = first.file.sites_between(first.command.end, last.offset)
    return [site for site in sites if site.parent is first.parent and site.opener is site]


def _leaves(site: Site, statement: Site | None) -> bool:
    """Whether the command jumps out of a statement, or out of its whole body."""
    if site.name not in _LEAVERS:
        return False
    for head in site.enclosing() if site.name != "return" else ():
        if head.name in ("foreach", "while"):
            return bool(statement and head.offset < statement.offset)
    return True


def _is_plain(site: Site, absence: Absence) -> bool:
    """Whether code that cannot be seen is known to make no target, and to read no such setting."""
    if absence is not Absence.PACKAGE:
        return False
    if site.name == "find_package":
        return site.words[0] in _PLAIN_PACKAGES
    return is_built_in(site.name) or bool(_PLAIN_MODULE_COMMAND.fullmatch(site.name))


def _prefix(site: Site) -> str:
    if site.definition:
        return re.sub(r"\W", "", site.definition.words[0]) + "_"
    return "" if site.file.is_directory else re.sub(r"\W", "_", site.file.path.stem) + "_"
