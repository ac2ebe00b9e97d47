"""The variables that CMake's commands and modules set, although no argument names them."""

import re
from collections import defaultdict
from collections.abc import Mapping

from codemods.language.variables import PLATFORM, is_in_manual
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.minimum_version.seen_order import is_seen_to_come_first

# By a command's name or one of its words. `<>` stands for its first argument, in any letter case.
_NORMAL = {
    "project": re.compile(
        r"CMAKE_(\w+_(LIBRARY|MODULE)_(PRE|SUF)FIX(ES)?|EXECUTABLE_SUFFIX|AR|RANLIB|LINKER"
        r"|SYSTEM_(NAME|PROCESSOR|VERSION)"
        r"|\w+_(COMPILER|ARCHIVE_\w+|LINK_EXECUTABLE|CREATE_SHARED_\w+))"
        rf"|PROJECT_(NAME|DESCRIPTION|HOMEPAGE_URL|(SOURCE|BINARY)_DIR)|{PLATFORM}"
    ),
    "VERSION": re.compile(r"(PROJECT|<>)_VERSION(_MAJOR|_MINOR|_PATCH|_TWEAK)?"),
    "find_package": re.compile(r"<>_(FOUND|LIBRARIES|INCLUDE_DIRS|VERSION)"),
    "GNUInstallDirs": re.compile(r"CMAKE_INSTALL_(DATA|INFO|LOCALE|MAN|DOC|RUNSTATE)DIR"),
}
_CACHED = {
    "project": re.compile(r"<>_(SOURCE|BINARY)_DIR"),
    "find_package": re.compile(r"<>_(DIR|EXECUTABLE|INCLUDE_DIR|LIBRARY)"),
}


def normal_writes_of_cmake(model: Model, site: Site, name: str) -> list[Site]:
    """The commands before `site` that may have left a normal variable of this name."""
    writes = _commands_setting(model, name, _NORMAL)
    return [write for write in writes if is_seen_to_come_first(model, write, site)]


def is_set_by_cmake(model: Model, name: str) -> bool:
    """Anywhere in the project, as a variable or as a cache entry."""
    if is_in_manual(name):
        return True
    return any(_commands_setting(model, name, table) for table in (_NORMAL, _CACHED))


def _commands_setting(model: Model, name: str, table: Mapping[str, re.Pattern[str]]) -> list[Site]:
    spellings = {"": name}
    for underscore in re.finditer("_", name):
        spellings[name[: underscore.start()].lower()] = "<>" + name[underscore.start() :]
    found = []
    for first_argument, spelling in spellings.items():
        for word, pattern in table.items():
            if pattern.fullmatch(spelling):
                found += model.analysis(_commands).get((word, first_argument), [])
    return found


def _commands(model: Model) -> dict[tuple[str, str], list[Site]]:
    """By a word of the tables, and by their first argument or an empty text."""
    found = defaultdict(list)
    for site in model.project.calls("project", "find_package", "include"):
        for word in _NORMAL.keys() & {site.name, *site.words}:
            if site.words and not model.callees(site).units:
                found[word, ""].append(site)
                for name in model.value(site, site.arguments[0]).words:
                    found[word, name.lower()].append(site)
    return found
