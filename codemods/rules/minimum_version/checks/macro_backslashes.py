"""The policies on the backslashes in a macro's arguments, which its body reads a second time."""

import re
from collections.abc import Iterator

from codemods.cst import Argument
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger

_CMAKES_MACROS = re.compile(
    r"check_\w+_(source_(compiles|runs)|compiler_flag)|check_(cxx_)?symbol_exists|check_struct_has_member"
    r"|cmake_dependent_option|cpack_add_\w+|cpack_ifw_\w+"
)
_LAST_BACKSLASH = re.compile(r"(?<!\\)\\\\$")


def macro_backslashes(scan: Scan) -> Iterator[Trigger]:
    """CMP0219: a macro no longer takes a layer of escapes off its arguments."""
    for file in scan.project.all_files:
        for site in file.sites if _may_have_backslash(file.text) else ():
            if not (_may_have_backslash(site.command.text) and _is_macro(scan, site.name)):
                continue
            arguments = [each for each in site.arguments if _may_have_backslash(each.text)]
            if scan.applies(site) and any(_has_backslash(scan, site, a) for a in arguments):
                yield scan.trigger(site)


def _may_have_backslash(code: str) -> bool:
    return "{" in code or "\\" in code


def _is_macro(scan: Scan, name: str) -> bool:
    own = scan.project.definitions(name)
    return any(each.name == "macro" for each in own) or bool(_CMAKES_MACROS.fullmatch(name))


def _has_backslash(scan: Scan, site: Site, argument: Argument) -> bool:
    value = scan.model.value(site, argument, quickly=True)
    return any("\\" in item.filled("") for item in value.items)


def last_backslashes(scan: Scan) -> Iterator[Trigger]:
    """CMP0053: in the macro's body, such a backslash escapes nothing."""
    for file in scan.project.all_files:
        for site in file.sites if "\\\\" in file.text else ():
            if "\\\\" in site.command.text and _is_macro(scan, site.name):
                if any(map(_LAST_BACKSLASH.search, site.words)):
                    yield scan.trigger(site)
