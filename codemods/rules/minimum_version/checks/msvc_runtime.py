"""CMP0091: MSVC's runtime is chosen by a variable, and no longer by `/MD` in the flags."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods.cst.nodes import Block
from codemods.language.roles import Access
from codemods.model.guards import in_different_branches
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.checks.languages import enabled_languages
from codemods.rules.minimum_version.checks.msvc_flags import (
    putting_back,
    relying_on_default,
    replaced,
    replacement,
)
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger

_FIRST_WITH_VARIABLE = (3, 15)
_DEFAULTS = {"Debug": "/MDd", "Release": "/MD", "MinSizeRel": "/MD", "RelWithDebInfo": "/MD"}
_SUFFIXES = {"C": (".c",), "CXX": (".cc", ".cpp", ".cxx", ".C")}
_RUNTIME = re.compile(r"[-/\]]M[DT\[(]")
_ADDS_STATIC = re.compile(r"[-/]MTd?\b")


def runtime_flags(scan: Scan) -> Iterator[Trigger]:
    """The variable takes the place of the commands if it can do so for all of them."""
    for start, sites in relying_on_default(scan).items():
        by_body: dict[tuple[Listfile, Site | None], list[Site]] = defaultdict(list)
        for site in sites:
            outermost = _only_for(site, sites)
            by_body[outermost.file, outermost.parent].append(site)
        bodies, choices = list(by_body.values()), []
        for body in bodies:
            is_alone = all(
                other is body or in_different_branches(other[0], body[0]) for other in bodies
            )
            choices.append(_choosing_static(scan, body, is_alone=is_alone))
        if not all(choices):
            bodies, choices = [sites], [putting_back(scan, start, sites)]
        for body, edits in zip(bodies, choices, strict=True):
            yield from (scan.trigger(site, edits, decided_at=start) for site in body)


def _only_for(site: Site, sites: list[Site]) -> Site:
    """The command, or the loop and the test for the flag that hold nothing but `sites`."""
    while site.parent and _holds_only(site.parent, sites):
        site = site.parent
    return site


def _holds_only(head: Site, sites: list[Site]) -> bool:
    is_test = head.name == "if" and len(head.words) == 3 and head.words[1] == "MATCHES"
    is_for_flags = head.name == "foreach" or (is_test and _RUNTIME.search(head.words[2]))
    if not (is_for_flags and isinstance(head.statement, Block)) or head.statement.clauses[1:]:
        return False
    body = [head.file.sites_by_offset[each.offset] for each in head.statement.clauses[0].body]
    return all(site in sites or _holds_only(site, sites) for site in body)


def _choosing_static(scan: Scan, sites: list[Site], *, is_alone: bool) -> list[Edit]:
    """No edits unless one value of the variable does for a folder what the commands did."""
    if not all(replacement(site) or _added_flag(site) for site in sites):
        return []
    statements = list(dict.fromkeys(_only_for(site, sites) for site in sites))
    first, file = statements[0], statements[0].file
    dynamic = _left_dynamic(scan, sites)
    # Other commands may choose for the configurations that these leave alone.
    if dynamic is None or (dynamic and not is_alone) or not _reaches_all_targets(scan, first):
        return []
    if any(_RUNTIME.search(head.command.text) for head in first.enclosing()):
        return []
    runtime = "MultiThreaded$<$<CONFIG:Debug>:Debug>"
    runtime += "".join(f"$<$<CONFIG:{configuration}>:DLL>" for configuration in dynamic)
    code = f'set(CMAKE_MSVC_RUNTIME_LIBRARY "{runtime}")'
    # An older CMake still needs the replacement, and a set() may give other flags too.
    if scan.target.lower < _FIRST_WITH_VARIABLE or not all(map(replacement, sites)):
        return [file.insert_before(first.statement, code)]
    statements = [*_list_only_for(scan, first), *statements]
    edits = [file.replace(statements[0].statement, code)]
    return edits + file.remove_statements([site.statement for site in statements[1:]], edits)


def _list_only_for(scan: Scan, loop: Site) -> list[Site]:
    """The `set()` right above a loop over the names of flags, if nothing else reads its list."""
    above = loop.file.site_at(loop.offset - 1)
    if not above or above.name != "set" or loop.name != "foreach":
        return []
    uses = {(use.site, use.access) for use in scan.model.uses(above.words[0])}
    return [above] if uses == {(above, Access.WRITE), (loop, Access.READ)} else []


def _left_dynamic(scan: Scan, sites: list[Site]) -> list[str] | None:
    """The configurations that keep `/MD`; None unless the others get `/MT`, in all languages."""
    start = scan.top_project(sites[0])
    outcomes = set()
    for language in enabled_languages(scan, start).intersection(_SUFFIXES) if start else ():
        if not any(path.endswith(_SUFFIXES[language]) for path in scan.project.other_files):
            continue
        dynamic = []
        for configuration, default in _DEFAULTS.items():
            flag = _flag_in(scan, sites, f"CMAKE_{language}_FLAGS_{configuration.upper()}", default)
            if flag == default[1:]:
                dynamic.append(configuration)
            elif flag != default[1:].replace("D", "T"):
                return None
        outcomes.add(tuple(dynamic))
    if len(outcomes) != 1 or len(min(outcomes)) == len(_DEFAULTS):
        return None
    return list(min(outcomes))


def _flag_in(scan: Scan, sites: list[Site], variable: str, default: str) -> str | None:
    """The flag for the runtime that counts after the commands, without its slash."""
    flag: str | None = default
    for site in sites:
        words = replacement(site)
        name = words[2] if words else site.words[site.name == "string"]
        items = scan.model.value(site, name).seen_items
        # A computed name is taken from a loop over the configurations that are built.
        if flag and any(item.start.startswith("CMAKE_") and item.fits(variable) for item in items):
            flag = replaced(site, flag) if words else _added_flag(site)
    return flag and flag.strip()[1:]


def _added_flag(site: Site) -> str:
    """The last flag for a static runtime that a command spells out."""
    flags = _ADDS_STATIC.findall(site.command.text) if site.name in ("set", "string") else []
    return "".join(flags[-1:])


def _reaches_all_targets(scan: Scan, site: Site) -> bool:
    """The flags held for a whole folder, and the variable holds only for the targets below it."""
    if site.definition and site.definition.name == "function":
        return False
    for other in site.file.sites_by_unit[site.unit]:
        is_beside = other.outermost() is site.outermost() or other.parent is site.parent
        leaves_scope = not {"CACHE", "PARENT_SCOPE"}.isdisjoint(other.words)
        if is_beside and leaves_scope and re.match(r"\$\{|CMAKE_\w+_FLAGS", other.words[0]):
            return False
    for directory in scan.directories(site):
        steps = [s for s in scan.model.during(site, directory) if s.name != "add_subdirectory"]
        last = max((step.offset for step in steps), default=0)
        for target in scan.model.targets.all:
            if target.kind in COMPILED and directory in scan.directories(target.origin):
                made = scan.model.during(target.origin, directory)
                if any(step.offset < last and step.name != "add_subdirectory" for step in made):
                    return False
    return True
