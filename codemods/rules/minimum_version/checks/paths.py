"""The policies that change how a path is read."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods import cst
from codemods.model.guards import in_different_branches
from codemods.model.patterns import Pattern
from codemods.model.values import Value
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.triggers import Scan, Trigger

_NOT_NORMAL = re.compile(r"//|(^|/)\.\.?/|/\.\.?$")


def _may_be_relative(value: Value) -> bool:
    return any(item.start and not item.is_absolute and item.start[0] != "$" for item in value.items)


def _exported_files(scan: Scan) -> list[tuple[Site, cst.Argument]]:
    found = []
    for site in scan.project.calls("export"):
        call = scan.model.call(site)
        if call and (path := call.get("FILE")):
            found.append((site, path))
    return found


def export_files(scan: Scan) -> Iterator[Trigger]:
    """CMP0024 and CMP0062."""
    spellings: dict[str, Site] = {}
    names: dict[Pattern, Site] = {}
    for site, path in _exported_files(scan):
        spellings[path.value] = site
        for item in scan.model.value(site, path).items:
            if item.file_name.literal:
                names[item.file_name] = site
    for site in matches(scan) if spellings else ():
        for argument in site.arguments:
            export = spellings.get(argument.value)
            for item in scan.model.value(site, argument).items if names and not export else ():
                # A file of the same name in the source tree is another one.
                if not item.literal and item.file_name in names:
                    export = names[item.file_name]
            if export:
                yield scan.trigger(site, also_runs=[export])


def repeated_exports(scan: Scan) -> Iterator[Trigger]:
    """CMP0103: the last `export()` to a file used to win."""
    by_file: dict[tuple[Listfile | None, str], list[Site]] = defaultdict(list)
    for site, path in _exported_files(scan):
        if "APPEND" in site.words:
            continue
        is_the_same_everywhere = path.value.startswith(("${CMAKE_BINARY", "${PROJECT_BINARY"))
        by_file[None if is_the_same_everywhere else site.file, path.value].append(site)
        # In a wrapper, one command exports to the same file with each call.
        calls = scan.model.callers(site.definition) if site.definition else []
        if calls[1:] and _is_fixed(scan, site, path):
            yield scan.trigger(site)
    for first, *others in by_file.values():
        for site in others:
            is_one_project = scan.project.roots(site.file) == scan.project.roots(first.file)
            if is_one_project and not in_different_branches(first, site):
                yield scan.trigger(site, also_runs=[first])


def _is_fixed(scan: Scan, site: Site, path: cst.Argument) -> bool:
    items = scan.model.value(site, path).seen_items
    is_per_folder = "CURRENT" in path.value or not any(item.is_absolute for item in items)
    return len(items) == 1 and not is_per_folder and all(i.file_name.literal for i in items)


def target_sources(scan: Scan) -> Iterator[Trigger]:
    """CMP0076: a relative source used to start at the folder of the target that compiles it."""
    for site in scan.calls("target_sources"):
        if "FILE_SET" in site.words or not (call := scan.model.call(site)):
            continue
        for run in scan.model.runs(site, *site.arguments):
            paths = [*call.get_all("PUBLIC"), *call.get_all("INTERFACE")]
            owners = scan.model.targets.named_in(run, site, site.arguments[0])
            caller = run.calls[0] if run.calls else site
            if any(scan.is_elsewhere(caller, target) for target in owners):
                paths += call.get_all("PRIVATE")
            if any(_may_be_relative(run.value(site, path)) for path in paths):
                yield scan.trigger(site)
                break


def install_destinations(scan: Scan) -> Iterator[Trigger]:
    """CMP0177."""
    for site in scan.calls("install"):
        call = scan.model.call(site)
        for path in call.get_all("DESTINATION") if call else ():
            texts = set(map(str, scan.model.value(site, path).seen_items))
            # Next to a variable that may be empty, a doubled slash shows in only some of the texts.
            if texts and all(map(_NOT_NORMAL.search, texts)):
                yield scan.trigger(site)
                break
