"""Which files, functions and macros a command runs, and which commands run each of them."""

import enum
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemods.language.modules import STANDARD_MODULES
from codemods.language.signatures import is_built_in
from codemods.model.calls import Calls, Evaluate
from codemods.model.paths import resolve, tells_the_name
from codemods.model.patterns import Hole, Pattern
from codemods.project.discovery import is_listfile_name
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_INCLUDES = ("include", "find_package", "find_dependency")
_ADDS_DIRECTORY = ("add_subdirectory", "subdirs", "fetchcontent_makeavailable")
_FETCHES = re.compile(r"cpm\w+package")
RUNS_FILES = frozenset({*_INCLUDES, *_ADDS_DIRECTORY})
_ENDS_IN_REFERENCE = re.compile(r"\}[^/]*/?$")
_MAY_COMPUTE_A_NAME = re.compile(
    r"(?:include|find_package|find_dependency|add_subdirectory)\s*\(\s*[^\s)]*\}[^\s)/]*/?\"?[\s)]"
    r"|subdirs\s*\(|fetchcontent_makeavailable"
)
_LISTFILE = "/CMakeLists.txt"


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


class CallGraph:
    """A command whose path is unknown counts only for the files that nothing else leads to."""

    def __init__(self, project: Project, calls: Calls, evaluate: Evaluate) -> None:
        self._project, self._calls, self._evaluate = project, calls, evaluate
        self._callees: dict[Site, Callees] = {}
        self._callers: dict[Unit, list[Site]] = {}
        self._reachable: dict[Unit, set[Unit]] = {}
        self._busy = 0
        self._computed_callers: dict[Unit, list[Site]] = defaultdict(list)
        self._vague: list[tuple[Pattern, Site]] = []

    def callees(self, site: Site) -> Callees:
        if is_built_in(site.name) and site.name not in RUNS_FILES:
            runs_code = site.name == "cmake_language" and not {"CALL", "EVAL"}.isdisjoint(
                site.words
            )
            return Callees(absence=Absence.COMPUTED) if runs_code else _NONE
        if site not in self._callees:
            # The path may depend on this very command, as in a macro that is called twice.
            self._callees[site] = Callees(absence=Absence.COMPUTED)
            self._busy += 1
            try:
                self._callees[site] = self._find(site)
            finally:
                self._busy -= 1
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
        found = [self._named(site, item) for item in items]
        units = tuple(dict.fromkeys(unit for each in found for unit in each.units))
        absences = [each.absence for each in found if each.absence]
        is_literal = len(values) == len(found) == 1 and values[0].literal is not None
        if not is_literal and (units or len(items) > len(values)):
            # The model pairs values that never meet, so one bad path among several means little.
            lacks_all = not units and len(set(absences)) == 1
            absences = absences if lacks_all or self._are_all_meant(site) else [Absence.COMPUTED]
            absences = absences if any(each.absence for each in found) else []
        if not all(value.is_complete for value in values):
            absences.append(Absence.COMPUTED)
        absence = min(absences, key=list(Absence).index, default=None)
        vague = tuple(path for each in found for path in each.vague)
        return Callees(units, absence, is_literal and found[0].is_sure, vague)

    @staticmethod
    def _are_all_meant(site: Site) -> bool:
        """Whether the paths are written out, in the command or in a loop around it."""
        loops = [head for head in site.enclosing() if head.name == "foreach"]
        return "{" not in site.command.text or (
            site.command.text.count("{") == 1
            and any(f"{{{h.words[0]}}}" in site.command.text for h in loops if h.words)
        )

    def _named(self, site: Site, name: Pattern) -> Callees:
        if site.name == "fetchcontent_makeavailable":
            return self._declared_content(name)
        if site.name in _ADDS_DIRECTORY:
            return self._directory(site, name)
        if site.name != "include":
            names = [("Find", *name, ".cmake"), (*name, "Config.cmake")]
            names.append((*name.changed(str.lower), "-config.cmake"))
            paths = [Pattern.of(Hole.PATH, "/", *each) for each in names if name.is_telling]
            units = tuple(file for path in paths for file in self._files_fitting(path))
            return Callees(units, None if units else Absence.PACKAGE)
        if name.is_absolute or "." in name.file_name.end or not tells_the_name(name):
            found = self._at(resolve(site, name))
            if found.absence is Absence.MISSING:
                if "OPTIONAL" in site.words or is_written_by(self._project, name.file_name.end):
                    return Callees(absence=Absence.COMPUTED)
            return found
        return self._module(site, name)

    def _directory(self, site: Site, folder: Pattern) -> Callees:
        found = self._at(Pattern.of(*resolve(site, folder), _LISTFILE))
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
            is_sure = len(files) == 1 and name.literal not in STANDARD_MODULES
            return self._readable(files, is_sure)
        if name.literal in STANDARD_MODULES:
            return _NONE
        words = self._evaluate(site, "${CMAKE_MODULE_PATH}").words if name.literal else ()
        folders = sorted(filter(os.path.isabs, words))
        found = [self._at(resolve(site, Pattern.of(f"{f}/{name}.cmake"))) for f in folders]
        if on_disk := next((each for each in found if each.units), None):
            return on_disk
        lacks_folder = not name.start.startswith("Find") and not all(map(_holds_files, folders))
        return Callees(absence=Absence.MISSING if lacks_folder else Absence.PACKAGE)

    def _at(self, path: Pattern) -> Callees:
        if (literal := path.literal) is not None:
            file = self._project.read_also(Path(os.path.realpath(literal)))
            return self._readable([file], True) if file else Callees(absence=Absence.MISSING)
        if Hole.BUILD_FOLDER in path:
            return Callees(absence=Absence.COMPUTED)
        folder = path.changed(lambda text: text.removesuffix(_LISTFILE))
        if not tells_the_name(folder, ".cmake"):
            return Callees(absence=Absence.COMPUTED, vague=(path,))
        if files := self._files_fitting(path):
            is_spelled_out = path[0] is Hole.SOURCE_FOLDER and len(path) == 2
            return self._readable(files, False, None if is_spelled_out else Absence.COMPUTED)
        if path[0] is Hole.SOURCE_FOLDER and len(path) == 2:
            return Callees(absence=Absence.MISSING)
        return Callees(absence=Absence.PACKAGE if path.is_given else Absence.COMPUTED)

    @staticmethod
    def _readable(files: list[Listfile], is_sure: bool, absence: Absence | None = None) -> Callees:
        if any(file.error for file in files):
            return Callees(tuple(files), Absence.UNREADABLE)
        return Callees(tuple(files), absence, is_sure)

    @cached_property
    def _files_by_name(self) -> dict[str, list[Listfile]]:
        files = defaultdict(list)
        for file in self._project.all_files:
            files[_name_of(file)].append(file)
        return files

    def _files_fitting(self, path: Pattern) -> list[Listfile]:
        name = path.changed(lambda text: text.removesuffix(_LISTFILE)).file_name
        if (literal := name.literal) is None:
            files = [f for n, group in self._files_by_name.items() if name.fits(n) for f in group]
        elif is_listfile_name(path.file_name.end):
            files = self._files_by_name.get(literal, [])
        else:
            others = [Path(p) for p in self._project.other_files if p.endswith(literal)]
            fitting = (other for other in others if path.fits(other.as_posix()))
            return [file for other in fitting if (file := self._project.read_also(other))]
        return [file for file in files if path.fits(file.path.as_posix())]

    def callers(self, unit: Unit) -> list[Site]:
        if unit in self._callers:
            return self._callers[unit]
        if isinstance(unit, Site):
            name = unit.words[0].lower() if unit.words else ""
            found = self._project.calls(name) if name and not is_built_in(name) else []
        else:
            found = self._callers_of_file(unit)
        # While a path is being worked out, its command is missing from the answer.
        if not self._busy:
            self._callers[unit] = found
        return found

    def _callers_of_file(self, file: Listfile) -> list[Site]:
        stem = re.sub(r"^Find|(Config|-config)?\.cmake$", "", _name_of(file))
        named = [
            site
            for word in dict.fromkeys([stem, _name_of(file).removesuffix(".cmake")])
            for site in (self._project.sites_with(word) if word else ())
            if site.name in RUNS_FILES and file in self.callees(site).units
        ]
        while self._unresolved and not self._busy:
            site = self._unresolved.pop()
            callees = self.callees(site)
            for unit in callees.units:
                self._computed_callers[unit].append(site)
            self._vague += [(path, site) for path in callees.vague]
        found = [*named, *self._computed_callers[file]]
        if not any(_may_lead_to(site, file) for site in found):
            found = [site for path, site in self._vague if path.fits(file.path.as_posix())]
        return [site for site in dict.fromkeys(found) if _may_lead_to(site, file)]

    @cached_property
    def _unresolved(self) -> list[Site]:
        """The commands that cannot be found by the name of the file that they run, last first."""
        files = [f for f in self._project.all_files if _MAY_COMPUTE_A_NAME.search(f.lowered)]
        return [
            site
            for file in reversed(files)
            for site in reversed(file.calls(*RUNS_FILES))
            if site.words
            if site.name in _ADDS_DIRECTORY[1:] or _ENDS_IN_REFERENCE.search(site.words[0])
        ]

    def has_other_callers(self, unit: Unit) -> bool:
        """Whether something besides `callers` may run it."""
        callers = self.callers(unit)
        if isinstance(unit, Listfile):
            is_project = unit.is_directory and unit.calls("project", "cmake_minimum_required")
            return bool(is_project) or not any(unit in self.callees(c).units for c in callers)
        return not callers or self.is_called_indirectly(unit)

    def is_called_indirectly(self, definition: Site) -> bool:
        name = definition.words[0].lower() if definition.words else ""
        return any(
            name in site.command.text.lower() or re.search(r"CALL\s+\"?\$", site.command.text)
            for site in self._project.calls("cmake_language", "variable_watch")
        )

    def reachable(self, start: Unit) -> set[Unit]:
        """The units that may run while `start` does, and `start`."""
        if start not in self._reachable:
            seen, pending = {start}, [start]
            for unit in pending:
                for site in sites_in(unit):
                    new = [callee for callee in self.callees(site).units if callee not in seen]
                    seen.update(new)
                    pending += new
            self._reachable[start] = seen
        return self._reachable[start]

    def all_runners(self) -> Iterator[Site]:
        """The commands that run a file, or that fetch code to run."""
        for file in self._project.all_files:
            yield from file.calls(*RUNS_FILES, "cpmaddpackage", "cpmfindpackage")


def sites_in(unit: Unit) -> list[Site]:
    """The commands of a file or a definition, without those of the definitions inside it."""
    return (unit.file if isinstance(unit, Site) else unit).sites_by_unit.get(unit, [])


def is_written_by(project: Project, name: str) -> bool:
    """Whether the project itself may make a file of this name."""
    writers = (s for s in project.sites_with(name) if s.name.startswith(("configure", "file")))
    return bool(name) and any(name in "".join(site.words[1:]) for site in writers)


def _name_of(file: Listfile) -> str:
    return file.path.parent.name if file.is_directory else file.path.name


def _may_lead_to(site: Site, file: Listfile) -> bool:
    """A computed path is taken not to lead back up to a directory around the command."""
    is_upwards = file.is_directory and site.file.path.is_relative_to(file.path.parent)
    is_computed = bool(_ENDS_IN_REFERENCE.search(site.words[0]))
    return site.file is not file and not (is_upwards and is_computed)


def _holds_files(folder: str) -> bool:
    return os.path.isdir(folder) and bool(os.listdir(folder))
