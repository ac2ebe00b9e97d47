"""The policies on a normal variable and a cache entry of one name."""

import re
from collections.abc import Iterator

from codemods.language.conditions import is_false
from codemods.language.roles import Access
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import spellings_of
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_SEARCHES = ("find_file", "find_library", "find_path", "find_program")
_OPTIONS_OF_MODULES = {"CTest": ["BUILD_TESTING"], "Dart": ["BUILD_TESTING"]}
_OPTIONS_OF_CPACK = ["CPACK_BINARY_*", "CPACK_SOURCE_T*Z*", "CPACK_SOURCE_ZIP", "CPACK_SOURCE_RPM"]


def option_after_set(scan: Scan) -> Iterator[Trigger]:
    """CMP0077: `option()` used to discard the normal variable, on a first configure."""
    for site in scan.calls("option", "cmake_dependent_option", "include"):
        for name in _options_of(scan, site):
            for write in _normal_writes(scan, site, name)[:1]:
                message = (
                    f"option() used to discard {_describe(scan, name, write)} on a first "
                    f"configure; now that wins, also over -D; {scan.row.advice}"
                )
                yield scan.trigger(site, message=message, also_runs=[write])


def _options_of(scan: Scan, site: Site) -> list[str]:
    if site.name != "include":
        return _names(scan, site)
    if site.words[0] == "CPack" and not scan.writes(site, "CPACK_GENERATOR"):
        return spellings_of(scan.project, _OPTIONS_OF_CPACK)
    return _OPTIONS_OF_MODULES.get(site.words[0], [])


def cache_after_set(scan: Scan) -> Iterator[Trigger]:
    """CMP0126: `set(CACHE)` used to remove the normal variable whenever it wrote the entry."""
    for site in scan.calls("set", holding="CACHE"):
        access = scan.model.role(site, 0).access
        for name in _names(scan, site) if access & Access.SETS_CACHE else ():
            writes = _normal_writes(scan, site, name)
            if not writes or _is_mere_copy(scan, site, name, writes):
                continue
            hidden = _describe(scan, name, writes[0])
            message = f"{hidden} now hides this cache entry; {scan.row.advice}"
            if Access.FORCE in access:
                edit = site.file.insert_after(site.statement, f"unset({site.arguments[0].text})")
                yield scan.trigger(site, Verdict.KEEP, [edit], message)
            else:
                # Whether the variable went depended on what the cache held.
                yield scan.trigger(site, message=message)
            break


def _is_mere_copy(scan: Scan, site: Site, name: str, writes: list[Site]) -> bool:
    """Whether the entry gets the variable's value, and nothing else gives it another."""
    if site.words[1:3] != [f"${{{site.words[0]}}}", "CACHE"]:
        return False
    for other in scan.project.sites_with(name):
        if other is not site and name in other.words and scan.may_precede(site, other):
            if Access.FORCE in scan.model.role(other, other.words.index(name)).access:
                return False
    is_forced = Access.FORCE in scan.model.role(site, 0).access
    return is_forced or all(_is_a_default(write, name) for write in writes)


def _is_a_default(write: Site, name: str) -> bool:
    """Whether it sets the variable only where the user has not."""
    head = write.parent
    return bool(head and head.words in (["NOT", name], ["NOT", "DEFINED", name]))


def search_after_set(scan: Scan) -> Iterator[Trigger]:
    """CMP0125: a search used to discard the normal variable if `-D` had given the entry no type."""
    for site in scan.calls(*_SEARCHES):
        for name in _names(scan, site) if "NO_CACHE" not in site.words else ():
            for write in _normal_writes(scan, site, name):
                # A variable that is emptied only has the search made again.
                is_reset = write.name == "set" and is_false(write.words[1])
                is_result = any(search.precedes_always(write) for search in _same(site, name))
                if not (is_reset or is_result or _is_a_default(write, name)):
                    hidden = _describe(scan, name, write)
                    message = f"{hidden} now wins over -D{name}; {scan.row.advice}"
                    yield scan.trigger(site, message=message)
                    break


def _same(search: Site, name: str) -> list[Site]:
    """The searches in the same file that have this result."""
    return [site for site in search.file.sites_with(name) if site.name in _SEARCHES]


def advanced_before_declared(scan: Scan) -> Iterator[Trigger]:
    """CMP0102: `mark_as_advanced()` used to make an empty entry for a name that had none."""
    for site in scan.calls("mark_as_advanced"):
        for name in filter(re.compile(r"\w+").fullmatch, site.words):
            others = [other for other in scan.project.sites_with(name) if other is not site]
            users = [other for other in others if _needs_the_entry(other, name)]
            if not users:
                continue
            declaring = [other for other in others if _declares(scan, other, name)]
            for user in users:
                is_declared = any(scan.surely_precedes(other, user) for other in declaring)
                if scan.may_precede(site, user) and not is_declared:
                    yield scan.trigger(user, also_runs=[site])._replace(decided_at=site)


def _needs_the_entry(site: Site, name: str) -> bool:
    if site.name in ("set_property", "get_property"):
        return "CACHE" in site.words[:2] and name in site.words
    return ("DEFINED", name) in zip(site.words, site.words[1:], strict=False)


def _declares(scan: Scan, site: Site, name: str) -> bool:
    if name not in site.words:
        return False
    return bool(scan.model.role(site, site.words.index(name)).access & Access.SETS_CACHE)


def _names(scan: Scan, site: Site) -> list[str]:
    return sorted(scan.model.value(site, site.arguments[0]).words)


def _normal_writes(scan: Scan, site: Site, name: str) -> list[Site]:
    """The commands that may have made a normal variable of this name."""
    found = []
    for write in scan.writes(site, name):
        call = scan.model.call(write)
        for each in call.writes if call else ():
            is_normal = bool(each.access & (Access.WRITE | Access.PARENT))
            if is_normal and name in scan.model.value(write, write.arguments[each.argument]).words:
                found.append(write)
    return found


def _describe(scan: Scan, name: str, write: Site) -> str:
    return f"the {name} of {scan.project.place(write)}"
