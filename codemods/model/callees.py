"""Which files, functions and macros a command runs."""

import enum
import glob
import os
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Argument
from codemods.language.modules import STANDARD_MODULES
from codemods.language.signatures import can_set_variable, is_built_in, signatures
from codemods.model.calls import Calls, Evaluate
from codemods.model.file_commands import ADDS_DIRECTORY, LISTFILE, RUNS_FILES, names_in_paths
from codemods.model.paths import caseless, key_of, resolve, tells_the_name
from codemods.model.patterns import Hole, Pattern
from codemods.project.discovery import is_listfile_name
from codemods.project.file_search import read_text
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

RUNS_CODE = frozenset({*RUNS_FILES, "cmake_language", "project", "enable_language"})
_MOST_FITTING = 24
_CMAKES_MODULE = re.compile(r"\$\{CMAKE_ROOT\}/Modules/(\w+)\.cmake")
_FETCHES = re.compile(r"cpm\w+package")
_RULES_OVERRIDE = "CMAKE_USER_MAKE_RULES_OVERRIDE"
# The variables that name files for `project()` to run.
_PROJECT_HOOK = re.compile(
    r"CMAKE_(?:TOOLCHAIN_FILE|PROJECT_\w*INCLUDE\w*|USER_MAKE_RULES_OVERRIDE\w*)"
)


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
    unknown_paths: tuple[Pattern, ...] = ()
    """The paths of which not even the file's name is known."""
    may_run_own_code: bool = False
    """Whether the code that is not among `units` may be the project's."""


_NONE = Callees()
_ANY_CODE = Callees(absence=Absence.COMPUTED, may_run_own_code=True)


def runs_in_own_scope(call: Site, unit: Unit) -> bool:
    return unit.name == "function" if isinstance(unit, Site) else call.name in ADDS_DIRECTORY


def _either(found: list[Callees]) -> Callees:
    if len(found) == 1:
        return found[0]
    units: list[Unit] = []
    unknown_paths: list[Pattern] = []
    for each in found:
        units += each.units
        unknown_paths += each.unknown_paths
    absences = {each.absence for each in found}
    return Callees(
        tuple(dict.fromkeys(units)),
        next((absence for absence in Absence if absence in absences), None),
        False,
        tuple(unknown_paths),
        any(each.may_run_own_code for each in found),
    )


class CalleeFinder:
    def __init__(
        self, project: Project, calls: Calls, evaluate: Evaluate, *, opens_files: bool
    ) -> None:
        """Without `opens_files`, a command that runs a file may run any code."""
        self._opens_files = opens_files
        self._project, self._calls, self._evaluate = project, calls, evaluate
        self._callees: dict[Site, Callees] = {}

    @cached_method
    def may_run_code(self, name: str) -> bool:
        return name in RUNS_CODE or not is_built_in(name) or bool(self._calls.own.of(name))

    def of(self, site: Site) -> Callees:
        if site not in self._callees:
            if not self.may_run_code(site.name):
                return _NONE
            definitions = self._calls.definitions(site)
            found = [self._defined(site.name)] if definitions else []
            if is_built_in(site.name) or not definitions:
                found.append(self._built_in(site))
            self._callees[site] = _either(found)
        return self._callees[site]

    @cached_method
    def _defined(self, name: str) -> Callees:
        definitions = self._calls.own.of(name)
        for definition in definitions:
            # It may only stand in for a parent project's, or a package's.
            is_fallback = any("COMMAND" in head.words for head in definition.enclosing())
            if is_fallback or self._is_also_cmakes(name):
                return Callees(tuple(definitions), Absence.PACKAGE)
        is_sure = len(definitions) == 1 and definitions[0].words[0].lower() == name
        return Callees(tuple(definitions), is_sure=is_sure)

    def _is_also_cmakes(self, name: str) -> bool:
        """Whether the project includes one of CMake's modules that defines the command."""
        modules = {form.module for form in signatures(name)} - {""}
        modules -= self._copied_modules if modules else set()
        return any(site.name == "include" for m in modules for site in self._project.sites_with(m))

    def _built_in(self, site: Site) -> Callees:
        """For any command that the project does not define."""
        if site.name == "cmake_language":
            is_clear = self._calls.of(site) and site.words[0] not in ("CALL", "EVAL", "DEFER")
            return _NONE if is_clear else _ANY_CODE
        if site.name == "enable_language":
            return _ANY_CODE if self._project.words_around(_RULES_OVERRIDE) else _NONE
        by_path = _CMAKES_MODULE.fullmatch(site.words[0]) if site.words else None
        if site.name == "include" and by_path and by_path[1] in STANDARD_MODULES:
            return _NONE
        if site.name in RUNS_CODE and not self._opens_files:
            module = "".join(site.words[:1]) if site.name == "include" else ""
            is_cmakes = module in STANDARD_MODULES and module not in self._copied_modules
            return _NONE if is_cmakes else _ANY_CODE
        if site.name == "project":
            return self._run_by_project(site)
        if site.name in RUNS_FILES and site.arguments:
            return self._files(site)
        if is_built_in(site.name) or self._calls.of(site):
            return _NONE
        # What `_add_library()` runs is counted for the `add_library()` that leads to it.
        if is_built_in(original := site.name.removeprefix("_")):
            is_harmless = original not in RUNS_CODE and not can_set_variable(original)
            return _NONE if is_harmless else _ANY_CODE
        return Callees(absence=Absence.FETCHED if _FETCHES.match(site.name) else Absence.PACKAGE)

    def _run_by_project(self, site: Site) -> Callees:
        """A toolchain file that the user gives is taken to set only CMake's variables."""
        found = [_NONE]
        found += [self._at(resolve(site, path)) for path in self._paths_of_hooks]
        presets = read_text(str(site.file.path.with_name("CMakePresets.json")))
        if "toolchainFile" in presets or _PROJECT_HOOK.search(presets):
            found.append(_ANY_CODE)
        return _either(found)

    @cached_property
    def _copied_modules(self) -> set[str]:
        return {file.path.name.removesuffix(".cmake") for file in self._project.all_files}

    @cached_property
    def _paths_of_hooks(self) -> list[Pattern]:
        paths: list[Pattern] = []
        for setter, argument in self.project_hooks:
            paths += sorted(self._evaluate(setter, argument).seen_items, key=repr)
        return [path for path in dict.fromkeys(paths) if not path.is_given]

    @cached_property
    def project_hooks(self) -> list[tuple[Site, Argument]]:
        """The arguments with which the project names a file for `project()` to run."""
        found = []
        words = filter(_PROJECT_HOOK.match, self._project.words_around("CMAKE_"))
        for file in self._project.files_naming_any([word.lower() for word in words]):
            offsets = [match.start() for match in _PROJECT_HOOK.finditer(file.text)]
            for site in filter(None, dict.fromkeys(map(file.site_at, offsets))):
                call = self._calls.of(site)
                if call and any(_PROJECT_HOOK.match(site.words[w.argument]) for w in call.writes):
                    found += [(site, argument) for argument in call.stored]
        return found

    def _files(self, site: Site) -> Callees:
        takes_several = site.name in ("subdirs", "fetchcontent_makeavailable")
        values = [self._evaluate(site, a) for a in site.arguments[: None if takes_several else 1]]
        paths = sorted({item for value in values for item in value.seen_items}, key=repr)
        # Otherwise the model pairs values that may never meet, and a path that is not there
        # means little.
        are_meant = all(value.text is not None or len(value.seen_items) == 1 for value in values)
        are_meant |= _loops_over_words(site)
        found = [self._named(site, p) for p in paths if are_meant or _may_be_listfile(site, p)]
        callees = _either(found)
        absences = {each.absence for each in found if each.absence}
        if absences and not are_meant and (callees.units or len(absences) > 1):
            callees = callees._replace(absence=Absence.COMPUTED)
        if len(found) < len(paths) or not all(value.is_complete for value in values):
            callees = _either([callees, Callees(absence=Absence.COMPUTED)])
        # subdirs() enters its folders later, and a variable may also be empty.
        is_sure = callees.is_sure and not takes_several and values[0].literal is not None
        return callees._replace(is_sure=is_sure)

    def _named(self, site: Site, name: Pattern) -> Callees:
        if site.name == "fetchcontent_makeavailable":
            return self._declared_content(name)
        if site.name in ADDS_DIRECTORY:
            return self._directory(site, name)
        if site.name != "include":
            return self._package(site, name)
        if name.is_absolute or "." in name.file_name.end or not tells_the_name(name):
            return self._at(resolve(site, name))
        return self._module(site, name)

    def _package(self, site: Site, name: Pattern) -> Callees:
        if name.is_given and not name.has_known_part:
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
        # A module of the project's comes first; a configuration file may not be the one found.
        is_found = bool(name.literal) and any(_has_exact_name(f, anywhere[0]) for f in units)
        is_found &= {"CONFIG", "NO_MODULE"}.isdisjoint(site.words)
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
                    found = [
                        self._directory(site, item) for item in sorted(path.seen_items, key=str)
                    ]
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
            if not name.literal:
                return self._readable(files, False, Absence.COMPUTED)
            # Its folder may not be on the module path.
            return self._readable(files, len(files) == 1 and "OPTIONAL" not in site.words)
        if name.literal == "CTest":
            settings = self._files_by_name.get("ctestconfig.cmake", [])
            return self._readable(settings, is_sure=False)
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

    @cached_method
    def _module_folders_in(self, file: Listfile) -> list[str]:
        values = (
            self._evaluate(setter, argument)
            for setter in file.sites_with("CMAKE_MODULE_PATH")
            if "CMAKE_MODULE_PATH" in setter.words[:2] and not setter.definition
            for argument in setter.arguments
            if "CMAKE_MODULE_PATH" not in argument.text
        )
        folders = {word for value in values for word in value.words if Pattern.of(word).is_absolute}
        return sorted(folders)

    @cached_method
    def _at(self, path: Pattern) -> Callees:
        if path.literal is not None:
            if file := self._read(path):
                return self._readable([file], is_sure=os.path.isfile(path.literal))
            return Callees(absence=Absence.MISSING)
        if Hole.BUILD_FOLDER in path:
            # Code that the project generates may call its functions.
            return Callees(absence=Absence.COMPUTED, may_run_own_code=LISTFILE not in path.end)
        if is_listfile_name(path.file_name.end) and path.start and self._is_outside(path.start):
            found = sorted(glob.glob(path.changed(glob.escape).filled("*")))
            if files := list(filter(None, (self._read(Pattern.of(name)) for name in found))):
                return self._readable(files, False, Absence.COMPUTED)
        folder = path.changed(lambda text: text.removesuffix(LISTFILE))
        if not tells_the_name(folder, ".cmake"):
            return self._in_folder(path)
        if files := self._files_fitting(path):
            is_spelled_out = path[0] is Hole.SOURCE_FOLDER and len(path) == 2
            return self._readable(files, False, None if is_spelled_out else Absence.COMPUTED)
        if path[0] is Hole.SOURCE_FOLDER and len(path) == 2:
            return Callees(absence=Absence.MISSING)
        return Callees(absence=Absence.PACKAGE if path.is_given else Absence.COMPUTED)

    def _in_folder(self, path: Pattern) -> Callees:
        """For a path that does not tell the file's name."""
        if "/" in path.filled("").removesuffix(LISTFILE).strip("/"):
            keys = caseless(path).among(self._file_paths)
            if len(keys) <= _MOST_FITTING:
                files = [file for key in keys for file in self._files_by_path[key]]
                return self._readable(files, False, Absence.COMPUTED)
        return _ANY_CODE._replace(unknown_paths=(path,), may_run_own_code=not path.is_given)

    @cached_property
    def _files_by_path(self) -> dict[str, list[Listfile]]:
        files = defaultdict(list)
        for file in self._project.all_files:
            files[key_of(file.path)].append(file)
        return files

    @cached_property
    def _file_paths(self) -> str:
        return "\n".join(["", *self._files_by_path, ""])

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
            files[names_in_paths(file)[0]].append(file)
        return files

    @cached_property
    def _file_names(self) -> str:
        return "\n".join(["", *self._files_by_name, ""])

    @cached_method
    def _files_fitting(self, path: Pattern) -> list[Listfile]:
        """Those that fit exactly, or else those that Windows and macOS would take."""
        name = path.changed(lambda text: text.removesuffix(LISTFILE)).file_name
        if (literal := name.literal) is None:
            names = caseless(name).among(self._file_names)
            files = [file for each in names for file in self._files_by_name[each]]
        elif path.end.endswith(LISTFILE) or is_listfile_name(literal):
            files = self._files_by_name.get(literal.lower(), [])
        else:
            others = self._project.other_files_named(literal)
            fitting = [Pattern.of(o.as_posix()) for o in others if path.fits(o.as_posix())]
            return [file for other in fitting if (file := self._read(other))]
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


def _holds_files(folder: str) -> bool:
    return os.path.isdir(folder) and bool(os.listdir(folder))
