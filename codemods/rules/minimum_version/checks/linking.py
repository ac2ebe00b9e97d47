"""The policies on what `target_link_libraries()` and its kin accept."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from codemods.model.targets import Target
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_KEYWORDS = {"PUBLIC", "PRIVATE", "INTERFACE", "LINK_PUBLIC", "LINK_PRIVATE"}


@check("CMP0004")
def padded_names(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("target_link_libraries"):
        items = [item for a in site.arguments[1:] for item in scan.model.value(site, a).items]
        message = "spaces around a library are now an error; strip them"
        if any(item.literal and item.literal != item.literal.strip() for item in items):
            yield Trigger(site, Verdict.BREAKS, message)
        elif scan.asks_for_old(site) and not all(item.known for item in items):
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0015")
def relative_link_directories(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("link_directories"):
        items = (item for a in site.arguments for item in scan.model.value(site, a).items)
        if any(
            i.start
            and not i.is_absolute
            and i.start[0] != "$"
            and i.start not in ("BEFORE", "AFTER")
            for i in items
        ):
            message = "a relative path no longer goes to the linker as it is; make it absolute"
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0022")
def link_interface(scan: Scan) -> Iterator[Trigger]:
    name = "LINK_INTERFACE_LIBRARIES"
    message = f"{name} is now ignored; link with PUBLIC and PRIVATE instead"
    setters = ("set", "set_property", "set_target_properties", "target_link_libraries")
    for site in scan.project.calls(*setters):
        words = site.words if name in site.command.text else ()
        if any(word.removeprefix("CMAKE_").startswith(name) for word in words):
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0023")
def mixed_signatures(scan: Scan) -> Iterator[Trigger]:
    by_target: dict[Target, tuple[list[Site], list[Site]]] = defaultdict(lambda: ([], []))
    for site in scan.calls("target_link_libraries"):
        if site.arguments[1:]:
            has_keyword = not _KEYWORDS.isdisjoint(scan.model.value(site, site.arguments[1]).words)
            for target in scan.model.targets.named(site, site.arguments[0]):
                by_target[target][has_keyword].append(site)
    for plain, other in (pair for calls in by_target.values() for pair in product(*calls)):
        # Two variables that each stand for several targets may never meet.
        is_certain = any(scan.model.value(s, s.arguments[0]).literal for s in (plain, other))
        is_certain = is_certain and other.words[1] in _KEYWORDS
        if (is_certain or plain.words[0] == other.words[0]) and not _are_alternatives(plain, other):
            message = (
                f"this target is also linked with keywords ({scan.project.place(other)}), and "
                "mixing is now an error; add PUBLIC here"
            )
            yield Trigger(plain, Verdict.BREAKS, message)


def _are_alternatives(one: Site, other: Site) -> bool:
    pairs = product(one.enclosing(), other.enclosing())
    return any(first is not second and first.opener is second.opener for first, second in pairs)


@check("CMP0038", keeps="libraries that named themselves")
def link_to_itself(scan: Scan) -> Iterator[Trigger]:
    message = "a target can no longer link to itself; take it out of the list"
    for site in scan.calls("target_link_libraries"):
        own = scan.model.value(site, site.arguments[0]).literal
        itself = [argument for argument in site.arguments[1:] if argument.value == site.words[0]]
        for argument in site.arguments[1:]:
            if argument in itself:
                edits = site.file.remove_arguments(site.command, itself)
                yield Trigger(site, Verdict.KEEP, message, edits)
            elif own in scan.model.value(site, argument).words:
                yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0039")
def link_of_custom_target(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("target_link_libraries"):
        if {target.kind for target in scan.model.targets.named(site, site.arguments[0])} == {
            "CUSTOM"
        }:
            message = (
                "a custom target can no longer link libraries; remove this, which had no effect"
            )
            yield Trigger(site, Verdict.BREAKS, message)
