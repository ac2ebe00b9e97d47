"""The policies on a normal variable and a cache entry of one name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.language.conditions import is_false
from codemods.language.roles import Access
from codemods.model.guards import in_different_branches
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.minimum_version.lookups import SEARCHES, computed_sets, parsed_names
from codemods.rules.minimum_version.matching import spellings_of
from codemods.rules.minimum_version.seen_order import is_seen_to_come_first
from codemods.rules.minimum_version.set_by_cmake import normal_writes_of_cmake
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_NORMAL = Access.WRITE | Access.PARENT
_RELATIVE = re.compile(r"[\w.][\w./+-]*")
_OPTIONS_OF_MODULES = {"CTest": ["BUILD_TESTING"], "Dart": ["BUILD_TESTING"]}
# CPack declares these unless the variable before them is set.
_OPTIONS_OF_CPACK = {
    "CPACK_GENERATOR": "CPACK_BINARY_*",
    "CPACK_SOURCE_GENERATOR": "CPACK_SOURCE_T*Z* CPACK_SOURCE_ZIP CPACK_SOURCE_7Z CPACK_SOURCE_RPM",
}
# CMake makes these with `set(CACHE)`, without a look at the variable.
_ENTRIES_OF_PROJECT = """CMAKE_INSTALL_PREFIX CMAKE_SKIP_RPATH CMAKE_SKIP_INSTALL_RPATH
    CMAKE_VERBOSE_MAKEFILE CMAKE_COLOR_MAKEFILE""".split()
_ENTRIES_OF_CTEST = """DART_TESTING_TIMEOUT MEMORYCHECK_SUPPRESSIONS_FILE COVERAGE_EXTRA_FLAGS
    CTEST_SUBMIT_RETRY_COUNT CTEST_SUBMIT_RETRY_DELAY MAKECOMMAND SITE""".split()
_ALSO_CACHED_BY_CMAKE = re.compile(r"CMAKE_(AR|RANLIB|LINKER|\w+_COMPILER|INSTALL_\w+)")


class _Entry(NamedTuple):
    """One cache entry that a command makes. In a wrapper, `origin` is the call that names it."""

    name: str
    site: Site
    origin: Site


def option_after_set(scan: Scan) -> Iterator[Trigger]:
    """CMP0077: `option()` used to discard the normal variable, on a first configure."""
    entries = list(_entries(scan, scan.calls("option", "cmake_dependent_option")))
    for site in scan.calls("include"):
        for name in _options_of_module(scan, site):
            # Under a test of the variable it is on, as the option would be.
            if not any(head.words == [name] for head in site.enclosing()):
                entries.append(_Entry(name, site, site))
    for entry in entries:
        writes = _normal_writes(scan, entry) or _cmakes_writes(scan, entry)
        if writes and not _is_declared(scan, entry):
            yield _about(scan, entry, writes)._replace(also_runs=[entry.origin, *writes])


def _options_of_module(scan: Scan, site: Site) -> list[str]:
    if site.words[0] != "CPack":
        return _OPTIONS_OF_MODULES.get(site.words[0], [])
    names = []
    for generator, options in _OPTIONS_OF_CPACK.items():
        if not scan.writes(site, generator):
            names += spellings_of(scan.project, options.split())
    return names


def cache_after_set(scan: Scan) -> Iterator[Trigger]:
    """CMP0126: `set(CACHE)` used to remove the normal variable whenever it wrote the entry."""
    sites = scan.calls("set", holding="CACHE") + scan.calls("try_compile", "try_run")
    for entry in _entries(scan, [s for s in sites if _access(scan, s, 0) & Access.SETS_CACHE]):
        site, writes = entry.site, _normal_writes(scan, entry) or _cmakes_writes(scan, entry)
        if not writes or _is_mere_copy(scan, site, entry.name, writes):
            continue
        trigger = _about(scan, entry, writes)
        if Access.FORCE in _access(scan, site, 0):
            code = f"unset({site.arguments[0].text}) # It would hide the cache entry."
            edit = site.file.insert_after(site.statement, code)
            yield trigger._replace(verdict=Verdict.KEEP, edits=[edit])
        elif not (_is_declared(scan, entry) or _ALSO_CACHED_BY_CMAKE.fullmatch(entry.name)):
            # Whether the variable went depended on what the cache held.
            yield trigger
    for entry in _entries_of_cmake(scan):
        if (writes := _normal_writes(scan, entry)) and not _is_declared(scan, entry):
            yield _about(scan, entry, writes)


def _entries_of_cmake(scan: Scan) -> Iterator[_Entry]:
    for site in scan.calls("project"):
        if scan.top_project(site) is site:
            yield from (_Entry(name, site, site) for name in _ENTRIES_OF_PROJECT)
    for site in scan.calls("include"):
        if site.words[0] == "CTest":
            yield from (_Entry(name, site, site) for name in _ENTRIES_OF_CTEST)


def _cmakes_writes(scan: Scan, entry: _Entry) -> list[Site]:
    """What may have set the variable without a command that names it."""
    if binder := scan.model.binder(entry.site, entry.name):
        return [binder] if binder.name != "macro" else []
    writes = normal_writes_of_cmake(scan.model, entry.origin, entry.name)
    return writes if writes and scan.directories(entry.origin) else []


def _is_mere_copy(scan: Scan, site: Site, name: str, writes: list[Site]) -> bool:
    """Whether the entry gets the variable's value, and nothing else gives it another."""
    if site.words[1:3] != [f"${{{site.words[0]}}}", "CACHE"]:
        return False
    for other in scan.project.sites_with(name):
        if other is not site and name in other.words and scan.may_precede(site, other):
            if Access.FORCE in scan.model.role(other, other.words.index(name)).access:
                return False
    if Access.FORCE in scan.model.role(site, 0).access:
        # Where a macro or a module runs in two scopes, it changes the entry under its own variable.
        return len(scan.scopes(site.unit)) < 2
    return all(_is_a_default(write, name) for write in writes)


def _is_a_default(write: Site, name: str) -> bool:
    """Whether it sets the variable only where the user has not."""
    head = write.parent
    return bool(head and head.words in (["NOT", name], ["NOT", "DEFINED", name]))


def search_after_set(scan: Scan) -> Iterator[Trigger]:
    """CMP0125: a search used to discard the normal variable if `-D` had given the entry no type."""
    for site in scan.calls(*SEARCHES):
        if _may_start_relative(scan, site):
            message = (
                "a relative path that the result already has is now made absolute; write it so"
            )
            yield scan.trigger(site, message=message)
    searches = [site for site in scan.calls(*SEARCHES) if "NO_CACHE" not in site.words]
    for entry in _entries(scan, searches):
        for write in _normal_writes(scan, entry):
            # A variable that is emptied only has the search made again.
            is_reset = write.name == "set" and is_false(write.words[1])
            if not (is_reset or _is_a_default(write, entry.name) or _is_declared(scan, entry)):
                yield _about(scan, entry, [write])
                break


def _may_start_relative(scan: Scan, search: Site) -> bool:
    for site in search.file.sites_with(search.words[0]):
        is_set = site.name == "set" and site.words[1:] and site.words[0] == search.words[0]
        if is_set and "CACHE" in site.words[2:] and site.offset < search.offset:
            if _RELATIVE.fullmatch(site.words[1]) and not is_false(site.words[1]):
                return True
    return False


def advanced_before_declared(scan: Scan) -> Iterator[Trigger]:
    """CMP0102: `mark_as_advanced()` used to make an empty entry for a name that had none."""
    for site in scan.calls("mark_as_advanced"):
        for name in sorted(
            {word for a in site.arguments for word in scan.model.value(site, a).words}
        ):
            others = [other for other in scan.project.sites_with(name) if other is not site]
            users = [other for other in others if _needs_the_entry(other, name)]
            if not users:
                continue
            declaring = [other for other in others if _declares(scan, other, name)]
            for user in users:
                is_declared = any(scan.may_precede(other, site) for other in declaring)
                is_declared |= any(scan.surely_precedes(other, user) for other in declaring)
                is_earlier = user.unit is site.unit and user.offset < site.offset
                if scan.may_precede(site, user) and not (is_declared or is_earlier):
                    yield scan.trigger(user, also_runs=[site], decided_at=site)


def _needs_the_entry(site: Site, name: str) -> bool:
    if site.name in ("set_property", "get_property"):
        return "CACHE" in site.words[:2] and name in site.words
    return ("DEFINED", name) in zip(site.words, site.words[1:], strict=False)


def _declares(scan: Scan, site: Site, name: str) -> bool:
    return name in site.words and bool(
        _access(scan, site, site.words.index(name)) & Access.SETS_CACHE
    )


def _is_declared(scan: Scan, entry: _Entry) -> bool:
    """Whether the entry has its type by then, so that the command left the variable alone."""
    for file in {entry.origin.file, *scan.directories(entry.origin)}:
        for other in file.sites_with(entry.name):
            if other is not entry.site and _declares(scan, other, entry.name):
                if scan.surely_precedes(other, entry.origin):
                    return True
    return False


def _access(scan: Scan, site: Site, index: int) -> Access:
    return scan.model.role(site, index).access


def _entries(scan: Scan, sites: list[Site]) -> list[_Entry]:
    entries = []
    for site in sites:
        spelled = site.words[0]
        if not site.definition or "{" not in spelled:
            # A name that is not known is still the same as where it is spelled alike.
            names = scan.model.value(site, site.arguments[0]).words or [spelled]
            entries += [_Entry(name, site, site) for name in sorted(names)]
            continue
        for run in scan.model.runs(site, site.arguments[0]):
            # Of several names, it is not known which belongs to this call.
            if name := run.argument(site, 0).text:
                entries.append(_Entry(name, site, run.calls[0] if run.calls else site))
    return list(dict.fromkeys(entries))


def _normal_writes(scan: Scan, entry: _Entry) -> list[Site]:
    """The commands that may have made a normal variable with the entry's name."""
    is_computed = "{" in entry.site.words[0]
    found = list(scan.model.analysis(_writes_alike, entry.site)) if is_computed else []
    if spelled := _spelled_writes(scan, entry):
        found += scan.writes(entry.origin, entry.name, frozenset(spelled))
    return found


def _writes_alike(model: Model, site: Site) -> list[Site]:
    """Those that spell the name as the command does, and come before it in the same call."""
    found = []
    for write in site.file.sites_by_unit[site.unit]:
        if site.words[0] not in write.words[:2] or write.name == "unset" or not write.words[1:]:
            continue
        if write.offset < site.offset and not in_different_branches(write, site):
            if model.role(write, write.words.index(site.words[0])).access & _NORMAL:
                found.append(write)
    return found


def _spelled_writes(scan: Scan, entry: _Entry) -> set[Site]:
    """The commands that set the variable, where its name is spelled before the entry is made."""
    origin, name = entry.origin, entry.name
    writes: set[Site] = set()
    for site in scan.project.sites_with(name):
        # If a file runs again, the entry is there already.
        is_later = site.unit is origin.unit and site.offset >= origin.offset
        if is_later or name not in site.words:
            continue
        index = site.words.index(name)
        # Where its condition fails, a dependent option is a normal variable.
        is_dependent = site.name == "cmake_dependent_option" and index == 0
        is_write = is_dependent and site.words[-1:] != entry.site.words[1:2]
        is_write = is_write or bool(_access(scan, site, index) & _NORMAL)
        hands_on = site.name == "foreach" or scan.project.definitions(site.name)
        if not (is_write or hands_on) or not is_seen_to_come_first(scan.model, site, origin):
            continue
        if is_write:
            writes.add(site)
        elif scan.may_precede(site, origin):
            writes.update(scan.model.analysis(_writes_through, site, index))
    for _, sites in scan.model.analysis(computed_sets).matching(name):
        # Within a wrapper, the commands of one call name other variables than those of the next.
        writes.update(s for s in sites if not (s.definition and s.unit is entry.site.unit))
    writes.update(scan.model.analysis(parsed_names).get(name, ()))
    return writes


def _writes_through(model: Model, site: Site, index: int) -> list[Site]:
    """The commands that set a normal variable by the name that an argument hands on."""
    trail = model.flow(site, index)
    places = model.passed_along(trail).places if trail else ()
    calls = filter(None, map(model.call, places))
    return [call.site for call in calls if any(write.access & _NORMAL for write in call.writes)]


def _about(scan: Scan, entry: _Entry, writes: list[Site]) -> Trigger:
    made, written = scan.project.place(entry.origin), scan.project.place(writes[0])
    return scan.trigger(entry.site, subject=f"{entry.name} at {made} after {written}")
