"""The policies that change how a path is read."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_NOT_NORMAL = re.compile(r"//|(^|/)\.\.?/|/\.\.?$")


def _is_relative(scan: Scan, site: Site, argument: cst.Argument) -> bool:
    items = scan.model.value(site, argument).items
    return any(item.start and not item.is_absolute and item.start[0] != "$" for item in items)


@check("CMP0021")
def include_directories_property(scan: Scan) -> Iterator[Trigger]:
    for write in scan.model.targets.properties("INCLUDE_DIRECTORIES"):
        if any(_is_relative(scan, write.site, value) for value in write.values):
            yield Trigger(
                write.site, Verdict.BREAKS, "a relative path is now an error here; make it absolute"
            )


@check("CMP0024", "CMP0062")
def export_files(scan: Scan) -> Iterator[Trigger]:
    command = "include" if scan.policy == "CMP0024" else "install"
    calls = filter(None, map(scan.model.call, scan.project.calls("export")))
    exported = {path.value for call in calls if (path := call.get("FILE"))}
    for site in scan.calls(command):
        if not exported.isdisjoint(site.words) and "EXPORT" not in site.words:
            message = (
                f"{command}() no longer takes the file of an export(); "
                "use ALIAS targets or install(EXPORT)"
            )
            yield Trigger(site, Verdict.BREAKS, message)


@check("CMP0070", warns=True)
def generated_files(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("file", holding="GENERATE"):
        call = scan.model.call(site)
        paths = [*call.get_all("OUTPUT"), *call.get_all("INPUT")] if call else []
        if site.words[0] == "GENERATE" and any(_is_relative(scan, site, path) for path in paths):
            message = "a relative path no longer starts from where CMake runs; make it absolute"
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0076", warns=True)
def target_sources(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("target_sources"):
        made = [target.site for target in scan.model.targets.named(site, site.arguments[0])]
        is_elsewhere = site.file.is_directory and any(
            s.file.is_directory and s.file is not site.file for s in made
        )
        call = scan.model.call(site)
        keywords = ("PUBLIC", "INTERFACE", "PRIVATE")[: 2 + is_elsewhere]
        paths = [path for keyword in keywords for path in call.get_all(keyword)] if call else []
        if any(_is_relative(scan, site, path) for path in paths):
            message = (
                "a relative source now starts from this folder, not the target's; make it absolute"
            )
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0177", warns=True)
def install_destinations(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("install"):
        call = scan.model.call(site)
        paths = call.get_all("DESTINATION") if call else []
        values = (set(map(str, scan.model.value(site, path).items)) for path in paths)
        # Next to a variable that may be empty, a doubled slash shows in only some of the texts.
        if any(texts and all(map(_NOT_NORMAL.search, texts)) for texts in values):
            message = "this DESTINATION is now normalized; take out its ., .. or //"
            yield Trigger(site, Verdict.WARNS, message)
