"""Which files, functions and macros a command runs."""

import enum
import glob
import os
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from codemods.language.modules import STANDARD_MODULES
from codemods.language.signatures import is_built_in
from codemods.model.calls import Calls, Evaluate
from codemods.model.paths import caseless, key_of, resolve, tells_the_name
from codemods.model.patterns import Hole, Pattern
from codemods.project.discovery import is_listfile_name
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

INCLUDES = ("include", "find_package", "find_dependency")
_ADDS_DIRECTORY = ("add_subdirectory", "subdirs", "fetchcontent_makeavailable")
_FETCHES = re.compile(r"cpm\w+package")
RUNS_FILES = (*INCLUDES, *_ADDS_DIRECTORY)
LISTFILE = "/CMakeLists.txt"


class Absence(enum.Enum):
    """Why the code that a command runs cannot be seen. The value follows a name in a message."""

    MISSING = "is not on disk"
    UNREADABLE = "cannot be read"
    FETCHED = "comes from elsewhere when CMake runs"
    PACKAGE = "is not part of the project"
    COMPUTED = "is only known when CMake runs"


class Callees(NamedTuple):
    units: tuple[Unit, ...] = ()
    absence: Absence | None = None
    """Set if the command may also run code that is not among `units`."""
    is_sure: bool = False
    """Whether it runs one known unit, each time."""
    vague: tuple[Pattern, ...] = ()
    """The paths of which not even the file's name is known."""


_NONE = Callees()


def runs_in_own_scope(call: Site, unit: Unit) -> bool:
    return unit.name == "function" if isinstance(unit, Site) else call.name in _ADDS_DIRECTORY


class CalleeFinder:
    def __init__(self, project: Project, calls: Calls, evaluate: Evaluate) -> None:
        self._project, self._calls, self._evaluate = project, calls, evaluate
        self._callees: dict[Site, Callees] = {}
        self._module_paths: dict[Listfile, list[str]] = {}

    def of(self, site: Site) -> Callees:
        if is_built_in(site.name) and site.name not in RUNS_FILES:
            runs_code = site.name == "cmake_language" and not {"CALL", "EVAL"}.isdisjoint(
                site.words
            )
            return Callees(absence=Absence.COMPUTED) if runs_code else _NONE
        if site not in self._callees:
            # The path may depend on this very command, as in a macro that is called twice.
            self._callees[site] = Callees(absence=Absence.COMPUTED)
            self._callees[site] = self._find(site)
        return self._callees[site]

    def _find(self, site: Site) -> Callees:
        if definitions := self._calls.definitions(site):
            return Callees(tuple(definitions), is_sure=len(definitions) == 1)
        if site.name not in RUNS_FILES or not site.arguments:
            if self._calls.of(site):
                return _NONE
            return Callees(
                absence=Absence.FETCHED if _FETCHES.match(site.name) else Absence.PACKAGE
            )
        takes_several = site.name in ("subdirs", "fetchcontent_makeavailable")
        values = [self._evaluate(site, a) for a in site.arguments[: None if takes_several else 1]]
        items = sorted({item for value in values for item in value.items}, key=str)
        # Otherwise the model pairs values that may never meet, and a path that is not there
        # means little.
        are_meant = all(
            v.text is not None or len(v.items) == 1 for v in values
        ) or _loops_over_words(site)
        found = [
            self._named(site, item) for item in items if are_meant or _may_be_listfile(site, item)
        ]
        units = tuple(dict.fromkeys(unit for each in found for unit in each.units))
        absences = {each.absence for each in found if each.absence}
        if absences and not are_meant and (units or len(absences) > 1):
            absences = {Absence.COMPUTED}
        if len(found) < len(items) or not all(value.is_complete for value in values):
            absences.add(Absence.COMPUTED)
        is_sure = len(found) == 1 and not absences and found[0].is_sure
        vague = tuple(path for each in found for path in each.vague)
        return Callees(units, min(absences, key=list(Absence).index, default=None), is_sure, vague)

    def _named(self, site: Site, name: Pattern) -> Callees:
        if site.name == "fetchcontent_makeavailable":
            return self._declared_content(name)
        if site.name in _ADDS_DIRECTORY:
            return self._directory(site, name)
        if site.name != "include":
            return self._package(site, name)
        if name.is_absolute or "." in name.file_name.end or not tells_the_name(name):
            return self._at(resolve(site, name))
        return self._module(site, name)

    def _package(self, site: Site, name: Pattern) -> Callees:
        if not name.has_known_part:
            return Callees(absence=Absence.PACKAGE)
        lower = name.changed(str.lower)
        names = [("Find", *name, ".cmake"), (*name, "Config.cmake"), (*lower, "-config.cmake")]
        anywhere = [Pattern.of(Hole.PATH, "/", *each) for each in names]
        units = [file for path in anywhere for file in self._files_fitting(path)]
        if not units and name.literal and (call := self._calls.of(site)):
            hints = (
                self._evaluate(site, a) for a in [*call.get_all("PATHS"), *call.get_all("HINTS")]
            )
            folders = [
                *self._module_folders(site),
                *(w for value in hints for w in sorted(value.words)),
            ]
            paths = (
                resolve(site, Pattern.of(folder, "/", *each))
                for folder in folders
                for each in names
            )
            units = [file for path in paths if (file := self._read(path))]
        is_found = any(_has_exact_name(file, path) for file in units for path in anywhere)
        return Callees(tuple(units), None if is_found else Absence.PACKAGE)

    def _read(self, path: Pattern) -> Listfile | None:
        return self._project.read_also(self._project.locate(path.literal)) if path.literal else None

    def _directory(self, site: Site, folder: Pattern) -> Callees:
        found = self._at(Pattern.of(*resolve(site, folder), LISTFILE))
        comes_from_elsewhere = folder.is_given or Hole.BUILD_FOLDER in folder
        if comes_from_elsewhere and not found.units:
            return found._replace(absence=Absence.FETCHED)
        return found

    def _declared_content(self, name: Pattern) -> Callees:
        for site in self._project.calls("fetchcontent_declare"):
            call = self._calls.of(site)
            if call and site.words[0].lower() == (name.literal or "").lower():
                if folder := call.get("SOURCE_DIR"):
                    inner = call.get("SOURCE_SUBDIR")
                    path = self._evaluate(site, folder.value + (f"/{inner.value}" if inner else ""))
                    found = [self._directory(site, item) for item in sorted(path.items, key=str)]
                    if units := tuple(unit for each in found for unit in each.units):
                        return Callees(units)
        return Callees(absence=Absence.FETCHED)

    def _module(self, site: Site, name: Pattern) -> Callees:
        path = Pattern.of(Hole.PATH, "/", *name.file_name, ".cmake")
        if files := self._files_fitting(path):
            if name.literal in STANDARD_MODULES:
                return self._readable(files, False)
            if not _has_exact_name(files[0], path):
                return self._readable(files, False, Absence.PACKAGE)
            return self._readable(files, len(files) == 1)
        if name.literal in STANDARD_MODULES:
            return _NONE
        folders = self._module_folders(site) if name.literal else []
        for folder in folders:
            if (found := self._at(resolve(site, Pattern.of(f"{folder}/{name}.cmake")))).units:
                return found
        lacks_folder = not name.start.startswith("Find") and not all(map(_holds_files, folders))
        return Callees(absence=Absence.MISSING if lacks_folder else Absence.PACKAGE)

    def _module_folders(self, site: Site) -> list[str]:
        """What the file, and the projects around it, write out as parts of the module path."""
        files = dict.fromkeys([site.file, *(root.file for root in self._project.roots(site.file))])
        return [folder for file in files for folder in self._module_folders_in(file)]

    def _module_folders_in(self, file: Listfile) -> list[str]:
        if file in self._module_paths:
            return self._module_paths[file]
        values = (
            self._evaluate(setter, argument)
            for setter in file.sites_with("CMAKE_MODULE_PATH")
            if "CMAKE_MODULE_PATH" in setter.words[:2] and not setter.definition
            for argument in setter.arguments
            if "CMAKE_MODULE_PATH" not in argument.text
        )
        folders = {word for value in values for word in value.words if Pattern.of(word).is_absolute}
        return self._module_paths.setdefault(file, sorted(folders))

    def _at(self, path: Pattern) -> Callees:
        if path.literal is not None:
            if file := self._read(path):
                return self._readable([file], is_sure=os.path.isfile(path.literal))
            return Callees(absence=Absence.MISSING)
        if Hole.BUILD_FOLDER in path:
            return Callees(absence=Absence.COMPUTED)
        if is_listfile_name(path.file_name.end) and path.start and self._is_outside(path.start):
            found = sorted(glob.glob(path.changed(glob.escape).filled("*")))
            if files := list(filter(None, (self._read(Pattern.of(name)) for name in found))):
                return self._readable(files, False, Absence.COMPUTED)
        folder = path.changed(lambda text: text.removesuffix(LISTFILE))
        if not tells_the_name(folder, ".cmake"):
            return Callees(absence=Absence.COMPUTED, vague=(path,))
        if files := self._files_fitting(path):
            is_spelled_out = path[0] is Hole.SOURCE_FOLDER and len(path) == 2
            return self._readable(files, False, None if is_spelled_out else Absence.COMPUTED)
        if path[0] is Hole.SOURCE_FOLDER and len(path) == 2:
            return Callees(absence=Absence.MISSING)
        return Callees(absence=Absence.PACKAGE if path.is_given else Absence.COMPUTED)

    def _is_outside(self, start: str) -> bool:
        """Whether a path that starts so can be in none of the project's trees."""
        roots = [f"{tree.root.as_posix()}/" for tree in self._project.all_trees]
        return not any(start.startswith(root) or root.startswith(start) for root in roots)

    @staticmethod
    def _readable(files: list[Listfile], is_sure: bool, absence: Absence | None = None) -> Callees:
        if any(file.error for file in files):
            return Callees(tuple(files), Absence.UNREADABLE)
        return Callees(tuple(files), absence, is_sure)

    @cached_property
    def _files_by_name(self) -> dict[str, list[Listfile]]:
        files = defaultdict(list)
        for file in self._project.all_files:
            files[name_in_paths(file).lower()].append(file)
        return files

    def _files_fitting(self, path: Pattern) -> list[Listfile]:
        """Those that fit exactly, or else those that Windows and macOS would take."""
        name = path.changed(lambda text: text.removesuffix(LISTFILE)).file_name
        if (literal := name.literal) is None:
            fits = caseless(name).fits
            files = [f for n, group in self._files_by_name.items() if fits(n) for f in group]
        elif path.end.endswith(LISTFILE) or is_listfile_name(literal):
            files = self._files_by_name.get(literal.lower(), [])
        else:
            others = self._project.other_files_named(literal)
            fitting = (other for other in others if path.fits(other.as_posix()))
            return [file for other in fitting if (file := self._project.read_also(other))]
        exact = [file for file in files if path.fits(file.path.as_posix())]
        fits = caseless(path).fits
        return exact or [file for file in files if fits(key_of(file.path))]


def _has_exact_name(file: Listfile, path: Pattern) -> bool:
    """Otherwise a search goes past the file on Linux, and may find another."""
    return path.file_name.fits(file.path.name)


def _loops_over_words(site: Site) -> bool:
    """Whether the command's path is made from the variable of a loop over plain words."""
    loops = (head for head in site.enclosing() if head.name == "foreach" and head.words)
    return any("{" not in h.command.text and f"{{{h.words[0]}}}" in site.words[0] for h in loops)


def _may_be_listfile(site: Site, path: Pattern) -> bool:
    name = path.file_name.end
    return site.name != "include" or "." not in name or is_listfile_name(name)


def name_in_paths(file: Listfile) -> str:
    return file.path.parent.name if file.is_directory else file.path.name


def _holds_files(folder: str) -> bool:
    return os.path.isdir(folder) and bool(os.listdir(folder))
