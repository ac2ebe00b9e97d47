"""Variables that only say yes or no, so that no list will come to split an expression."""

import re

from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.quote_genex.occurrences import Occurrence

_BOOLEAN = re.compile(r"(?i)[01YN]|ON|OFF|YES|NO|TRUE|FALSE")
_GIVEN_BOOLEAN = re.compile(
    r"WIN32|UNIX|APPLE|LINUX|BSD|ANDROID|IOS|CYGWIN|MINGW|MSYS|MSVC|XCODE|BUILD_SHARED_LIBS"
    r"|BUILD_TESTING|CMAKE_CROSSCOMPILING|CMAKE_HOST_(WIN32|UNIX|APPLE|LINUX)|\w+_FOUND"
    r"|\w+_IS_TOP_LEVEL"
)


def has_only_booleans(model: Model, occurrence: Occurrence) -> bool:
    """Whether the expression is whole, and each of its variables is a boolean or CMake's path."""
    if not occurrence.closed or occurrence.splits:
        return False
    site = occurrence.site
    for variable in occurrence.inner_variables:
        name = variable.text[2:-1]
        if not variable.text.startswith("${"):
            return False
        if not (model.is_given_by_cmake(site, name) or _is_boolean(model, site, name)):
            return False
    return True


def _is_boolean(model: Model, site: Site, name: str) -> bool:
    if model.value(site, f"${{{name}}}").is_list:
        return False
    if _GIVEN_BOOLEAN.fullmatch(name):
        return True
    # `project()` counts as setting every name that starts with the project's.
    writes = [write for write in model.reaching(site, name).sites if write.name != "project"]
    return bool(writes) and all(_writes_boolean(model, write) for write in writes)


def _writes_boolean(model: Model, site: Site) -> bool:
    if site.name in ("option", "cmake_dependent_option", "unset"):
        return True
    if site.name != "set":  # A check such as `check_symbol_exists` says yes or no.
        return site.name.startswith("check_") and model.call(site) is not None
    if "CACHE" in site.words:
        return site.words[site.words.index("CACHE") + 1 :][:1] == ["BOOL"]
    for argument in site.arguments[1:]:
        if argument.value != "PARENT_SCOPE":
            value = model.value(site, argument)
            if not all(item.literal and _BOOLEAN.fullmatch(item.literal) for item in value.items):
                return False
    return True
