"""CMP0065: executables no longer export their symbols, which plug-ins may call."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from codemods.model.targets import PropertyWrite, Target
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.checks.languages import enabled_by
from codemods.rules.minimum_version.loaders import find_hosts
from codemods.rules.minimum_version.properties import (
    by_command,
    only_owners,
    point_after,
    writes_of,
)
from codemods.rules.minimum_version.triggers import Scan, Trigger

_COMMENT = "# Go on exporting the program's symbols (-rdynamic).\n"
_TAKE_A_VALUE = ("VERSION", "DESCRIPTION", "HOMEPAGE_URL")


def exported_symbols(scan: Scan) -> Iterator[Trigger]:
    programs = [target for target in scan.targets("EXECUTABLE") if not scan.has_exports(target)]
    hosts = find_hosts(scan) if programs else set()
    exporting, explained = hosts.intersection(programs), set()
    for site, made in by_command(programs).items():
        # A project that asks for OLD wants the flag, for whatever reason.
        if hosts.isdisjoint(made) and not scan.asks_for_old(site):
            yield scan.effect(site, "executables that load no code lose -rdynamic")
        elif len(made) < len(scan.model.targets.made_by(site)):
            # Another call's program exports its symbols already, and would get the flag twice.
            yield scan.trigger(site)
        elif edits := _exporting(scan, made, exporting, is_first=site.file not in explained):
            explained.add(site.file)
            yield scan.trigger(site, edits)
        else:
            yield scan.trigger(site)


def _exporting(
    scan: Scan, programs: list[Target], others: set[Target], *, is_first: bool
) -> list[Edit]:
    """Puts the flag where CMake had it. ENABLE_EXPORTS would also define a macro."""
    model, site = scan.model, programs[0].site
    if not (language := _language(scan, site)):
        return []
    flag = f"${{CMAKE_SHARED_LIBRARY_LINK_{language}_FLAGS}}"
    writes = [write for write in writes_of(model, programs, "LINK_FLAGS") if not write.appends]
    for setter in scan.hidden_setters("LINK_FLAGS", on=programs):
        if "APPEND_STRING" not in setter.words and scan.may_precede(site, setter):
            return []
    own = set(programs)
    all_exporting = own | others
    joined = writes if all(_can_take_the_flag(scan, all_exporting, w) for w in writes) else []
    edits = [w.site.file.replace(w.values[0], f'"{flag} {w.values[0].value}"') for w in joined]
    for write in joined:
        is_beside = write.site.parent is site.parent and write.site.file is site.file
        if is_beside and only_owners(model, write) == own:
            return edits
    if not (point := point_after(model, site, [] if joined else writes)):
        return []
    name = site.arguments[0].text
    code = f'set_property(TARGET {name} APPEND_STRING PROPERTY LINK_FLAGS " {flag}")'
    return [*edits, site.file.insert_after(point.statement, _COMMENT * is_first + code)]


def _can_take_the_flag(scan: Scan, programs: set[Target], write: PropertyWrite) -> bool:
    is_one_text = len(write.values) == 1 and re.fullmatch(r'".*"|[-\w,=/]+', write.values[0].text)
    owners = only_owners(scan.model, write)
    return bool(is_one_text and owners) and owners <= programs


def _language(scan: Scan, site: Site) -> str | None:
    """One that is surely enabled in the command's folder. The variables of others are empty."""
    # The nearest project comes first, since it may also be configured by itself.
    ways = [root.file.calls("project") for root in scan.project.roots(site.file)]
    for start in scan.project.calls("project", "enable_language"):
        is_above = any(scan.model.during(site, folder) for folder in scan.directories(start))
        if is_above and scan.surely_precedes(start, site):
            ways.append([start])
    for starts, language in product(filter(None, ways), ("C", "CXX", "Fortran")):
        if all(_surely_enables(start, language) for start in starts):
            return language
    return None


def _surely_enables(start: Site, language: str) -> bool:
    """A variable among the languages may take the default ones away."""
    others = [word for before, word in pairwise(start.words) if before not in _TAKE_A_VALUE]
    is_computed = any("{" in word for word in others)
    return language in start.words or (language in enabled_by(start) and not is_computed)
