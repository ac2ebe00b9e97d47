"""What is said about the options for which no rename is tried."""

import re
from collections.abc import Iterator

from codemods.language.conditions import truth
from codemods.project.listfile import Site
from codemods.rules.base import Finding
from codemods.rules.rename_options.choosing import Chooser
from codemods.rules.rename_options.uses import finding_at, is_editable, some


def notes_on(chooser: Chooser) -> Iterator[str]:
    if exempt := not chooser.only_in and chooser.exempt():
        yield (
            f"No prefix for {some(exempt)}: named after CMake, a package or the project. "
            "--rename takes any but CMake's own."
        )
    if values := not chooser.only_in and chooser.values_left():
        yield (
            f"No prefix for {some(values)}: cached with set(), and not declared as an option. "
            f"--rename '*={chooser.prefix}*' takes all, --rename OLD=NEW one."
        )


def findings_on(chooser: Chooser) -> Iterator[Finding]:
    for declaration in chooser.computed():
        why = "its name is computed; spell out each option, or add the prefix by hand"
        if not re.search(r"\{|@\w+@", declaration.name):
            why = "it is no plain name; correct it if that is a slip, or rename it by hand"
        message = f"{declaration.name} is not renamed: {why}"
        yield from _leave(declaration.site, declaration.argument, message)
    for declaration in chooser.options:
        if _has_swapped_arguments(declaration.site):
            message = (
                f"option({declaration.name}) has its value and its help text swapped, so it "
                "defaults to OFF; that stays as it is"
            )
            yield from _leave(declaration.site, 1, message)


def _leave(site: Site, index: int, message: str) -> Iterator[Finding]:
    if is_editable(site):
        yield finding_at(site, site.arguments[index].offset, message)


def _has_swapped_arguments(site: Site) -> bool:
    """`option(X ON "text")` takes ON for its help, and the text for a value that is not true."""
    words = site.words
    if site.name != "option" or len(words) != 3 or not words[1] or truth(words[1]) is None:
        return False
    return truth(words[2]) is None and not re.fullmatch(r"\$\{\w+\}", words[2])
