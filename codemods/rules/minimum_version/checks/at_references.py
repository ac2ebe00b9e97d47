"""CMP0053: `@NAME@` used to be expanded in any argument, and a name could hold parentheses."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.language.roles import Kind
from codemods.language.variables import is_in_manual
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_REFERENCE = re.compile(r"(?<!\\)@(\w+)@")
_WITH_PARENTHESES = re.compile(r"(?<!\\)\$ENV\{\w+(\()\w+(\))\}")


@check("CMP0053", keeps="the expansion of @NAME@")
def at_references(scan: Scan) -> Iterator[Trigger]:
    for file in scan.project.all_files:
        if not _REFERENCE.search(file.text) or _may_be_template(scan, file):
            continue
        for site in filter(scan.applies, (s for s in file.sites if "@" in s.command.text)):
            for index, argument in enumerate(site.arguments):
                if not isinstance(argument, cst.Bracket):
                    yield from _in_argument(scan, site, index)


@check("CMP0053", keeps="references to ProgramFiles(x86)")
def parentheses_in_names(scan: Scan) -> Iterator[Trigger]:
    for site in (s for f in scan.project.all_files if "(x86)" in f.lowered for s in f.sites):
        edits = [
            Edit(site.file.path, a.offset + at, a.offset + at, "\\")
            for a in site.arguments
            if isinstance(a, cst.Quoted)
            for found in _WITH_PARENTHESES.finditer(a.text)
            for at in (found.start(1), found.start(2))
        ]
        if edits:
            message = "parentheses in a variable's name are now an error; escape them"
            yield Trigger(site, Verdict.KEEP, message, edits)


def _may_be_template(scan: Scan, file: Listfile) -> bool:
    is_run = file.is_directory or any(
        file in scan.model.callees(caller).units for caller in scan.model.callers(file)
    )
    return not is_run or scan.model.roles(file).is_template


def _in_argument(scan: Scan, site: Site, index: int) -> Iterator[Trigger]:
    argument = site.arguments[index]
    for found in _REFERENCE.finditer(argument.text):
        name = found[1]
        writes, is_given = scan.writes(site, name), scan.model.is_given_by_cmake(site, name)
        if not (writes or is_given or is_in_manual(name)):
            continue
        message = f"{found[0]} is no longer expanded here; if that is meant, write ${{{name}}}"
        is_set = is_given or any(scan.surely_precedes(write, site) for write in writes)
        if is_set and scan.model.role(site, index).kind is not Kind.PATTERN:
            start, end = (argument.offset + at for at in found.span())
            edit = Edit(site.file.path, start, end, f"${{{name}}}")
            yield Trigger(site, Verdict.KEEP, message, [edit])
        else:
            yield Trigger(site, Verdict.DOUBT, message)
