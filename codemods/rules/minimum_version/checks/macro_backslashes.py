"""The policies on the backslashes in a macro's arguments, which its body reads a second time."""

import re
from collections.abc import Iterator

from codemods.cst import Argument
from codemods.model.model import Model
from codemods.model.patterns import Hole
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger

_CMAKES_MACROS = re.compile(
    r"check_\w+_(source_(compiles|runs)|compiler_flag)|check_(cxx_)?symbol_exists|check_struct_has_member"
    r"|cmake_dependent_option|cpack_add_\w+|cpack_ifw_\w+"
)
_LAST_BACKSLASH = re.compile(r"(?<!\\)\\\\$")


def macro_backslashes(scan: Scan) -> Iterator[Trigger]:
    """CMP0219: a macro no longer takes a layer of escapes off its arguments."""
    for site in scan.model.analysis(_calls_of_macros):
        arguments = [each for each in site.arguments if "{" in each.text or "\\" in each.text]
        if (
            arguments
            and scan.applies(site)
            and any(_has_backslash(scan, site, a) for a in arguments)
        ):
            yield scan.trigger(site)


def _calls_of_macros(model: Model) -> list[Site]:
    project = model.project
    own = {site.words[0].lower() for site in project.calls("macro") if site.words}
    sites = (site for file in project.all_files for site in file.sites)
    return [site for site in sites if site.name in own or _CMAKES_MACROS.fullmatch(site.name)]


def _has_backslash(scan: Scan, site: Site, argument: Argument) -> bool:
    value = scan.model.value(site, argument, quickly=True)
    if any(Hole.MANY in item for item in value.items):
        value = scan.value(site, argument)
    texts = [item.filled("") for item in value.items]
    return any("\\" in text for text in (*texts, *scan.examples(site, argument.value)))


def last_backslashes(scan: Scan) -> Iterator[Trigger]:
    """CMP0053: in the macro's body, such a backslash escapes nothing."""
    for site in scan.model.analysis(_calls_of_macros):
        if "\\\\" in site.command.text and any(map(_LAST_BACKSLASH.search, site.words)):
            yield scan.trigger(site)
