"""CMP0065: executables no longer export their symbols, which plug-ins may call."""

import re
from collections.abc import Iterator

from codemods import Site
from codemods.model import Target
from codemods.rules.minimum_version.loaders import find_loaders
from codemods.rules.minimum_version.properties import point_after
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_FOR_AN_INTERPRETER = re.compile("(?i)python|pybind|jni|java|swig|ruby|perl|octave|matlab|tcl|php")
_COMMENT = "# Go on exporting the program's symbols (-rdynamic).\n"
_MESSAGE = (
    "this program can load code, and is no longer linked with -rdynamic; "
    "set ENABLE_EXPORTS on it if that code calls it"
)


@check("CMP0065", keeps="-rdynamic for programs that can load code")
def exported_symbols(scan: Scan) -> Iterator[Trigger]:
    programs = [target for target in scan.targets("EXECUTABLE") if not scan.has_exports(target)]
    hosts = {t for t in find_loaders(scan) if t.kind == "EXECUTABLE"} if programs else set()
    if not hosts and any(_is_plugin(scan, target) for target in scan.model.targets.all):
        hosts = set(programs)
    explained = set()
    for program in programs:
        site = program.site
        if program not in hosts:
            yield Trigger(site, Verdict.EFFECT, "executables that load no code lose -rdynamic")
        elif point := _point_for_flags(scan, program):
            code = _flags(scan, site) if site.file in explained else _COMMENT + _flags(scan, site)
            explained.add(site.file)
            edit = site.file.insert_after(point.statement, code)
            yield Trigger(site, Verdict.KEEP, _MESSAGE, [edit])
        else:
            yield Trigger(site, Verdict.REPORT, _MESSAGE)


def _is_plugin(scan: Scan, target: Target) -> bool:
    place = f"{scan.project.show(target.site.file.path)} {target.site.command.text}"
    return target.kind == "MODULE" and not _FOR_AN_INTERPRETER.search(place)


def _point_for_flags(scan: Scan, program: Target) -> Site | None:
    writes = scan.model.targets.properties_of(program, "LINK_FLAGS")
    return point_after(scan.model, program, [w for w in writes if w.name.value == "LINK_FLAGS"])


def _flags(scan: Scan, site: Site) -> str:
    """ENABLE_EXPORTS would also define a macro, and add a second flag."""
    starts = scan.project.calls("project", "enable_language")
    languages = ("C", "CXX", "Fortran", "NONE")
    named = (set(s.words).intersection(languages) for s in starts if scan.may_precede(s, site))
    # The variables of a language that is not enabled are empty.
    enabled = {language for each in named for language in each or ("C",)}
    language = min(enabled - {"NONE"}, default="C")
    return (
        f"set_property(TARGET {site.arguments[0].text} APPEND_STRING PROPERTY LINK_FLAGS "
        f'" ${{CMAKE_SHARED_LIBRARY_LINK_{language}_FLAGS}}")'
    )
