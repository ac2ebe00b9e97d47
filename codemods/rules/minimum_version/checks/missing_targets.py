"""The policies that make it an error to name a target that does not exist, or that has no file."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.absent_targets import absence, is_path
from codemods.rules.minimum_version.matching import holds_any
from codemods.rules.minimum_version.properties import replacing_command, under_a_test
from codemods.rules.minimum_version.triggers import (
    MAY_BE_STATIC,
    Scan,
    Trigger,
    is_guarded_by,
)

_NAMESPACED = re.compile(r"([\w.+-]+)::[\w.+:-]+")
_ALWAYS_THERE = {"Threads::Threads"}


def nothing_to_link(scan: Scan) -> Iterator[Trigger]:
    """CMP0016. With something to link, a missing target was always an error."""
    for site in scan.calls("target_link_libraries"):
        may_be_alone = all(argument.text.startswith("${") for argument in site.arguments[1:])
        if may_be_alone and (message := absence(scan, site, site.arguments[0])):
            yield scan.trigger(site, message=message)


def namespaced_links(scan: Scan) -> Iterator[Trigger]:
    """CMP0028. A program or a shared library could never be linked with such a name."""
    if not scan.project.files_with_part("::"):
        return
    for site in scan.calls("target_link_libraries", "link_libraries"):
        owners = scan.model.targets.owners(site)
        if owners and not any(target.kind in (*MAY_BE_STATIC, "INTERFACE") for target in owners):
            continue
        for argument in site.arguments:
            for name in sorted(scan.value(site, argument).words):
                if _NAMESPACED.fullmatch(name) and _may_be_absent(scan, site, name):
                    message = f"{name} may be no target, which is now an error; {scan.row.advice}"
                    yield scan.trigger(site, message=message)


def _may_be_absent(scan: Scan, link: Site, name: str) -> bool:
    if scan.asks_for_old(link):
        return True
    package = name.partition("::")[0].lower()
    searches = []
    for site in scan.project.calls("find_package", "find_dependency"):
        other = "".join(site.words[:1]).lower()
        if other.startswith(package) or package.startswith(other):
            searches.append(site)
    is_required = any("REQUIRED" in site.words for site in searches)
    if is_required or name in _ALWAYS_THERE or scan.model.targets.named(link, name):
        return False
    tests = ("_FOUND", "HAVE_", "TARGET ")
    spellings = [site for site in scan.project.sites_with(name) if name in site.words]
    is_listed_under_test = bool(spellings) and all(is_guarded_by(s, *tests) for s in spellings)
    return not (is_listed_under_test or is_guarded_by(link, *tests))


def build_events(scan: Scan) -> Iterator[Trigger]:
    """CMP0040."""
    for site in scan.calls("add_custom_command"):
        for argument in site.arguments[1:2] if site.words[0] == "TARGET" else ():
            made = scan.model.targets.named(site, argument)
            elsewhere = [scan.is_elsewhere(site, target) for target in made]
            message = absence(scan, site, argument)
            if message and made and not any(elsewhere) and "{" not in argument.text:
                edit = under_a_test(site, f"TARGET {argument.text}")
                yield scan.trigger(site, [edit], message)
            elif message or (made and all(elsewhere)):
                yield scan.trigger(site, message=message)


def property_of_target(scan: Scan) -> Iterator[Trigger]:
    """CMP0045."""
    for site in scan.calls("get_target_property"):
        if len(site.arguments) == 3 and (message := absence(scan, site, site.arguments[1])):
            result, target, name = (argument.text for argument in site.arguments)
            code = (
                f"if(TARGET {target})\n  get_target_property({result} {target} {name})\n"
                f"else()\n  set({result} {site.words[0]}-NOTFOUND)\nendif()"
            )
            yield scan.trigger(site, [site.file.replace(site.command, code)], message)


def dependency(scan: Scan) -> Iterator[Trigger]:
    """CMP0046."""
    for site in scan.calls("add_dependencies"):
        messages = {argument: absence(scan, site, argument) for argument in site.arguments[1:]}
        if not (missing := [argument for argument, message in messages.items() if message]):
            continue
        made = [t.origin for argument in missing for t in scan.model.targets.named(site, argument)]
        # if(TARGET) would drop a dependency on a target that is made later.
        is_later = any(scan.may_precede(site, other) for other in made)
        is_one_each = not any(scan.model.value(site, argument).may_be_list for argument in missing)
        is_plain = is_one_each and not is_later and "#" not in site.command.text
        yield scan.trigger(site, _guarding(site, missing) if is_plain else [], messages[missing[0]])


def _guarding(site: Site, missing: list[cst.Argument]) -> list[Edit]:
    file, owner = site.file, site.arguments[0].text
    code = "".join(
        f"if(TARGET {each.text})\n  add_dependencies({owner} {each.text})\nendif()\n"
        for each in missing
        if not is_path(each)
    )
    if len(missing) == len(site.arguments) - 1:
        return replacing_command(site, code)
    cuts = file.remove_arguments(site.command, missing)
    return [*cuts, file.insert_after(site.statement, code)] if code else cuts


def imported_without_file(scan: Scan) -> Iterator[Trigger]:
    """CMP0111: the build used to fail only where the file was needed."""
    for target in scan.targets("IMPORTED") if holds_any(scan.project, ["IMPORTED"]) else ():
        site = target.site
        if not {"INTERFACE", "OBJECT"}.isdisjoint(site.words):
            continue
        locations = scan.model.targets.properties_of(target, "IMPORTED_LOCATION")
        libraries = scan.model.targets.properties_of(target, "IMPORTED_IMPLIB")
        has_library = any(write.site.parent is site.parent for write in libraries)
        # Without a name, the target cannot be matched with the commands that give it a file.
        is_set_nearby = not target.name.words and "IMPORTED_LOCATION" in site.file.text
        made = scan.model.guards.of(site, target.run.calls)
        # Mostly the conditions complete each other, with one for each configuration that is found.
        ways = (scan.model.guards.of(write.site, write.run.calls) - made for write in locations)
        has_location = any(not any(guard.is_jump for guard in way) for way in ways)
        if not (has_location or has_library or is_set_nearby):
            yield scan.trigger(site)
