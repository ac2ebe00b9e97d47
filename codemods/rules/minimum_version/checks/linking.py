"""The policies on what `target_link_libraries()` accepts, and on what a link brings along."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product

from codemods.model.guards import in_different_branches
from codemods.model.patterns import Pattern
from codemods.model.runs import Run
from codemods.model.targets import Target
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import holds_any
from codemods.rules.minimum_version.triggers import COMPILED, MAY_BE_STATIC, Scan, Trigger

_KEYWORDS = {"PUBLIC", "PRIVATE", "INTERFACE", "LINK_PUBLIC", "LINK_PRIVATE"}
_FOR_CONFIGURATIONS = {"debug", "optimized", "general"}
_IN_EVERY_SEARCH_PATH = {"m", "c", "dl", "rt", "pthread"}
_INTERFACE_OF_LINK = re.compile("INTERFACE_LINK_(OPTIONS|DIRECTORIES|DEPENDS)")


def _links(scan: Scan, sites: list[Site]) -> Iterator[tuple[Site, Run, list[Target]]]:
    """Each time that one of the commands runs, with the targets that it adds to."""
    for site in sites:
        for run in scan.model.runs(site, site.arguments[0]) if site.arguments else ():
            yield site, run, scan.model.targets.named_in(run, site, site.arguments[0])


def _libraries(site: Site, run: Run) -> set[Pattern]:
    items: set[Pattern] = set()
    for argument in site.arguments[1:]:
        items |= run.value(site, argument).seen_items
    return {item for item in items if item.literal not in _KEYWORDS | _FOR_CONFIGURATIONS}


def search_paths(scan: Scan) -> Iterator[Trigger]:
    """CMP0003: the folder of a library with a full path used to be searched for the others."""
    with_paths: set[Target] = set()
    by_name: list[tuple[Site, list[Target]]] = []
    for site, run, owners in _links(scan, scan.calls("target_link_libraries")):
        for item in _libraries(site, run):
            name = (item.literal or "").removeprefix("-l")
            if item.is_absolute or item.is_given:
                with_paths.update(owners)
            elif name and name not in _IN_EVERY_SEARCH_PATH and not name.startswith("-"):
                if not scan.model.targets.named(site, name):
                    by_name.append((site, owners))
    for site, owners in by_name:
        if not with_paths.isdisjoint(owners):
            yield scan.trigger(site)


def link_interface(scan: Scan) -> Iterator[Trigger]:
    """CMP0022 changes which of two properties counts, for a target that the project builds."""
    old = "LINK_INTERFACE_LIBRARIES"
    for name in (old, "INTERFACE_LINK_LIBRARIES"):
        for write in scan.model.targets.properties(name):
            if not write.name.value.startswith(name):
                continue
            for owner in write.owners:
                made = scan.model.targets.named(write.site, owner)
                is_built = any(target.kind in COMPILED for target in made)
                if is_built or (name == old and not made):
                    yield scan.trigger(write.site)


def mixed_signatures(scan: Scan) -> Iterator[Trigger]:
    """CMP0023."""
    plain: dict[Target, list[Site]] = defaultdict(list)
    with_keyword: dict[Target, list[Site]] = defaultdict(list)
    # Under so old a policy, a target can be linked only in its own folder.
    folders = {f for site in scan.calls("target_link_libraries") for f in scan.directories(site)}
    sites = []
    for site in scan.project.calls("target_link_libraries") if folders else ():
        if site.arguments[1:] and not folders.isdisjoint(scan.directories(site)):
            sites.append(site)
    for site, run, owners in _links(scan, sites):
        words = run.value(site, site.arguments[1]).words
        has_keyword = not words.isdisjoint(_KEYWORDS | {"LINK_INTERFACE_LIBRARIES"})
        # With several owners, it is not known which of them the command is for.
        is_for_each = len({target.name.items for target in owners}) == 1
        for target in owners if is_for_each else ():
            (with_keyword if has_keyword else plain)[target].append(site)
    for target, others in with_keyword.items():
        for site, other in product(plain.get(target, ()), others):
            if "LINK_INTERFACE_LIBRARIES" in other.words or in_different_branches(site, other):
                continue
            message = (
                f"this target is also linked with keywords ({scan.project.place(other)}), and "
                f"mixing is now an error; {scan.row.advice}"
            )
            trigger = scan.trigger(site, message=message, also_runs=[other])
            yield trigger if scan.applies(site) else trigger._replace(decided_at=other)
            break


def link_to_itself(scan: Scan) -> Iterator[Trigger]:
    """CMP0038."""
    for site in scan.calls("target_link_libraries"):
        own, others = site.arguments[0], site.arguments[1:]
        itself = [argument for argument in others if argument.value == own.value]
        # Without the name, a word such as `debug` would go to the next library.
        is_doubted = any(
            a in _FOR_CONFIGURATIONS and b == own.value for a, b in pairwise(site.words)
        )
        for run in scan.model.runs(site, own):
            name = run.value(site, own).text
            is_doubted |= any(name in run.value(site, a).words for a in others if a not in itself)
        if is_doubted:
            yield scan.trigger(site)
        elif itself:
            yield scan.trigger(site, site.file.remove_arguments(site.command, itself))
    for site in scan.project.calls("link_libraries"):
        for target in (t for each in site.arguments for t in scan.model.targets.named(site, each)):
            is_below = any(scan.model.during(target.origin, top) for top in scan.directories(site))
            if target.kind in COMPILED and is_below and scan.may_precede(site, target.origin):
                yield scan.trigger(site, decided_at=target.site)


def link_to_own_alias(scan: Scan) -> Iterator[Trigger]:
    """CMP0108."""
    if not holds_any(scan.project, ["ALIAS"]):
        return
    aliases: dict[Target, set[Pattern]] = defaultdict(set)
    for alias in scan.model.targets.all:
        if alias.kind == "ALIAS":
            real = alias.site.arguments[-1]
            for target in scan.model.targets.named_in(alias.run, alias.site, real):
                aliases[target] |= {item for item in alias.name.items if item.known}
    for site, run, owners in _links(scan, scan.calls("target_link_libraries")):
        if len({target.name.items for target in owners}) == 1 and owners[0] in aliases:
            if aliases[owners[0]] & _libraries(site, run):
                yield scan.trigger(site)


def link_of_custom_target(scan: Scan) -> Iterator[Trigger]:
    """CMP0039."""
    for site, _, owners in _links(scan, scan.calls("target_link_libraries")):
        if {target.kind for target in owners} == {"CUSTOM"}:
            yield scan.trigger(site)


def links_from_elsewhere(scan: Scan) -> Iterator[Trigger]:
    """CMP0079. Only an interface could be added to from another folder."""
    getters = scan.project.calls("get_target_property", "get_property")
    if not any("INTERFACE_LINK_LIBRARIES" in site.words for site in getters):
        return
    for site, _, owners in _links(scan, scan.calls("target_link_libraries", holding="INTERFACE")):
        if any(scan.is_elsewhere(site, target) for target in owners):
            yield scan.trigger(site)


def private_link_options(scan: Scan) -> Iterator[Trigger]:
    """CMP0099: the link options of a static library's private dependency used to end there."""
    givers: dict[Target, list[Site]] = defaultdict(list)
    commands = scan.project.calls("target_link_options", "target_link_directories")
    public = [site for site in commands if not {"PUBLIC", "INTERFACE"}.isdisjoint(site.words)]
    for site, _, owners in _links(scan, public):
        for target in owners:
            givers[target].append(site)
    for write in scan.model.targets.properties("INTERFACE_LINK_"):
        for owner in write.owners if _INTERFACE_OF_LINK.fullmatch(write.name.value) else ():
            for target in scan.model.targets.named(write.site, owner):
                givers[target].append(write.site)
    if not givers:
        return
    passing_on = set(scan.model.targets.with_users(givers))
    for site, run, owners in _links(scan, scan.calls("target_link_libraries", holding="PRIVATE")):
        if not any(target.kind in MAY_BE_STATIC for target in owners):
            continue
        scope = ""
        for argument in site.arguments[1:]:
            scope = argument.value if argument.value in _KEYWORDS else scope
            linked = scan.model.targets.used_by(run, site, argument)
            if scope.endswith("PRIVATE") and not passing_on.isdisjoint(linked):
                causes = [cause for target in linked for cause in givers.get(target, ())]
                yield scan.trigger(site, also_runs=causes)
