"""Finds the commands that run a file by the last part of their path, without evaluating any."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project

INCLUDES = ("include", "find_package", "find_dependency")
ADDS_DIRECTORY = ("add_subdirectory", "subdirs", "fetchcontent_makeavailable")
RUNS_FILES = (*INCLUDES, *ADDS_DIRECTORY)
LISTFILE = "/CMakeLists.txt"

# A pattern for each, since `re` skips quickly only to a single literal.
_PATTERNS = {
    command: re.compile(rf'{command}[ \t]*\((?:\s|#.*)*("[^"]*|[^\s)]*)') for command in RUNS_FILES
}
_COMPUTED = ""

_Places = list[tuple[Listfile, int]]


class FileCommands:
    def __init__(self, project: Project) -> None:
        self._by_name: dict[str, _Places] = defaultdict(list)
        for file in project.files_naming_any(RUNS_FILES):
            for command, pattern in _PATTERNS.items():
                for found in pattern.finditer(file.lowered) if command in file.lowered else ():
                    self._by_name[_last_part(command, found[1])].append((file, found.start()))

    def naming(self, name: str) -> list[Site]:
        """Those whose path ends in this lower-case name of a file, a folder or a module."""
        return list(_sites(self._by_name.get(name, []))) if name else []

    @cached_property
    def computed(self) -> list[Site]:
        """Those that do not spell out the last part, or that take several paths."""
        return list(_sites(self._by_name.get(_COMPUTED, [])))


def _last_part(command: str, path: str) -> str:
    path = path.strip('"').replace("\\\\", "/").removesuffix(LISTFILE.lower())
    name = path.rstrip("/").rpartition("/")[2]
    takes_several = command in ("subdirs", "fetchcontent_makeavailable")
    is_spelled = "}" not in name and not name.startswith("[") and name not in (".", "..")
    return name if is_spelled and not takes_several else _COMPUTED


def _sites(places: _Places) -> Iterator[Site]:
    """The text may also be in a comment, a string or a longer name."""
    for file, offset in places:
        site = file.site_at(offset)
        if site and site.offset == offset and site.arguments:
            yield site


def names_in_paths(file: Listfile) -> list[str]:
    """The lower-case names by which a command can mean the file."""
    name = (file.path.parent.name if file.is_directory else file.path.name).lower()
    package = re.sub(r"^find|(-?config)?\.cmake$", "", name)
    return list(dict.fromkeys([name, name.removesuffix(".cmake"), package]))
