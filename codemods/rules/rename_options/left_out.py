"""What is said about the options for which no rename is tried."""

import re
from collections.abc import Iterator

from codemods.language.conditions import truth
from codemods.model.model import Model
from codemods.model.options import Option
from codemods.project.listfile import Site
from codemods.rules.findings import Finding
from codemods.rules.names.uses import some
from codemods.rules.rename_options.choosing import Chooser
from codemods.rules.rename_options.prefixing import cached_values, is_exempt
from codemods.rules.rename_options.uses import finding_at, is_editable


def notes_on(chooser: Chooser) -> Iterator[str]:
    model, prefix = chooser.model, chooser.prefix
    if chooser.only_in or not prefix:
        return
    exempt: dict[str, None] = {}
    for option in chooser.options:
        name = option.name
        if not (option.is_computed or name.startswith(prefix) or name in chooser.named):
            if is_exempt(model, prefix, option.site, name):
                exempt[name] = None
    if exempt:
        yield (
            f"No prefix for {some(list(exempt))}: named after CMake, a package or the project. "
            "--rename takes any but CMake's own."
        )
    taken = {*chooser.named, *chooser.named.values(), *(option.name for option in chooser.options)}
    values = [
        name
        for name, site in cached_values(model).items()
        if name not in taken and not is_exempt(model, prefix, site, name)
    ]
    if values:
        yield (
            f"No prefix for {some(values)}: cached with set(), and not declared as an option. "
            f"--rename '*={prefix}*' takes all, --rename OLD=NEW one."
        )


def _lacks_a_prefix(model: Model, prefix: str, option: Option) -> bool:
    """For an option whose name is computed."""
    if option.name.startswith(prefix) or re.match(r"\$\{(CMAKE_)?PROJECT_NAME\w*\}_", option.name):
        return False
    names = model.value(option.site, option.name, quickly=True).items
    starts = sorted({name.start for name in names}, key=len)  # A short one is quick to rule out.
    return not all(is_exempt(model, prefix, option.site, start) for start in starts)


def findings_on(chooser: Chooser) -> Iterator[Finding]:
    prefix = chooser.prefix
    for option in chooser.options:
        site, name = option.site, option.name
        if not is_editable(site):
            continue
        if prefix and option.is_computed and _lacks_a_prefix(chooser.model, prefix, option):
            why = "its name is computed; spell out each option, or add the prefix by hand"
            if not re.search(r"\{|@\w+@", name):
                why = "it is no plain name; correct it if that is a slip, or rename it by hand"
            offset = site.arguments[option.argument].offset
            yield finding_at(site, offset, f"{name} is not renamed: {why}")
        if _has_swapped_arguments(site):
            why = "has its value and its help text swapped, so it defaults to OFF"
            message = f"option({name}) {why}; that stays as it is"
            yield finding_at(site, site.arguments[1].offset, message)


def _has_swapped_arguments(site: Site) -> bool:
    """`option(X ON "text")` takes ON for its help, and the text for a value that is not true."""
    words = site.words
    if site.name != "option" or len(words) != 3 or not words[1] or truth(words[1]) is None:
        return False
    return truth(words[2]) is None and not re.fullmatch(r"\$\{\w+\}", words[2])
