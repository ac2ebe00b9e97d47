"""The policies on references to variables, and on escapes."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.language.roles import Kind
from codemods.model.calls import macro_with_parameter
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.set_by_cmake import is_set_by_cmake
from codemods.rules.minimum_version.triggers import Scan, Trigger

_REFERENCE = re.compile(r"(?<!\\)@(\w+)@")
_OF_ENVIRONMENT = re.compile(r"(?<!\\)\$ENV\{([^${}]*)\}")
_ODD_CHARACTER = re.compile(r"(?<!\\)[^\w/.+\\-]")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_OLD_ESCAPES = frozenset('\\" ()#$@^;tnr0\n\r')
_WELL_FORMED = re.compile(r"\$\{[\w/.+-]*\}|\$ENV\{[^{}]*\}")


def at_references(scan: Scan) -> Iterator[Trigger]:
    """CMP0053: `@NAME@` used to be expanded in any argument."""
    for file in scan.project.all_files:
        if not _REFERENCE.search(file.text) or _may_be_template(scan, file):
            continue
        for site in filter(scan.applies, (s for s in file.sites if "@" in s.command.text)):
            for index, argument in enumerate(site.arguments):
                if not isinstance(argument, cst.Bracket):
                    yield from _in_argument(scan, site, index)


def odd_names(scan: Scan) -> Iterator[Trigger]:
    """CMP0053: the name of an environment variable used to take any character."""
    for site in scan.project.sites_with("ENV"):
        edits = []
        for argument in site.arguments:
            is_quoted = isinstance(argument, cst.Quoted)
            for reference in _OF_ENVIRONMENT.finditer(argument.text) if is_quoted else ():
                for odd in _ODD_CHARACTER.finditer(reference[1]):
                    at = argument.offset + reference.start(1) + odd.start()
                    edits.append(Edit(site.file.path, at, at, "\\"))
        if edits and not _may_be_template(scan, site.file):
            yield scan.trigger(site, edits)


def bad_syntax(scan: Scan) -> Iterator[Trigger]:
    """CMP0010: an argument with an error in it used to be left as it was, with a warning.

    CMP0053 overrides an OLD for that policy.
    """
    if scan.policy == "CMP0053" and not scan.project.files_with("CMP0010"):
        return
    for file in scan.project.all_files:
        for site in file.sites:
            texts = [each.text for each in site.arguments if not isinstance(each, cst.Bracket)]
            if any(map(_is_malformed, texts)) and not _may_be_template(scan, file):
                yield scan.trigger(site)


def _is_malformed(text: str) -> bool:
    if "\\" not in text and "${" not in text:
        return False
    if any(escape[1] not in _OLD_ESCAPES for escape in _ESCAPE.findall(text)):
        return True
    text, count = _ESCAPE.sub("x", text), 1
    while count:  # From the innermost reference outward.
        text, count = _WELL_FORMED.subn("x", text)
    return "${" in text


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
        if not (writes or is_given or is_set_by_cmake(scan.model, name)):
            continue
        message = f"{found[0]} is no longer expanded here; if that is meant, write ${{{name}}}"
        is_set = is_given or any(scan.surely_precedes(write, site) for write in writes)
        # A macro's parameter is no variable, but would take the place of `${name}`.
        is_set &= not macro_with_parameter(site, name)
        start, end = (argument.offset + at for at in found.span())
        edits = [Edit(site.file.path, start, end, f"${{{name}}}")]
        is_meant = is_set and scan.model.role(site, index).kind is not Kind.PATTERN
        yield scan.trigger(site, edits if is_meant else [], message)
