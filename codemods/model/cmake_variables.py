"""The variables that CMake itself sets to a path, a word or a match."""

import re
from functools import cached_property

from codemods.caching import cached_method
from codemods.language.variables import ONE_PATH, ONE_WORD
from codemods.model.file_commands import FileCommands
from codemods.model.paths import folder_pattern, source_folder
from codemods.model.patterns import Hole, Pattern
from codemods.model.values import ANY, ITEM, PATH, Doubt, Value
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project
from codemods.project.roots import Root

_BUILD_FOLDER = Value.one_of([Pattern.of(Hole.BUILD_FOLDER)])
_SOURCE_FOLDER = Value.one_of([Pattern.of(Hole.SOURCE_FOLDER)])
_OF_A_PROJECT = ("PROJECT_SOURCE_DIR", "CMAKE_SOURCE_DIR", "PROJECT_NAME", "CMAKE_PROJECT_NAME")
_FUNCTION_FOLDER = "CMAKE_CURRENT_FUNCTION_LIST_DIR"
_PROJECT_CALL = re.compile(r"(?i)\bproject\s*\(|\bCALL\W+project\b")
_FOLDER_OF_PROJECT = re.compile(r"(.+)_(SOURCE|BINARY)_DIR")


def calls_project_indirectly(project: Project) -> bool:
    """Whether a `cmake_language()` may run `project()`."""
    return any(_PROJECT_CALL.search(s.command.text) for s in project.calls("cmake_language"))


class CMakeVariables:
    """What they hold unless the project sets them itself."""

    def __init__(self, project: Project, file_commands: FileCommands) -> None:
        self._project, self._file_commands = project, file_commands

    def value(self, site: Site, name: str) -> Value | None:
        """None for any other variable."""
        if not name.startswith(("CMAKE_", "PROJECT_")) and not name.endswith("_DIR"):
            return None
        if name == "CMAKE_CURRENT_SOURCE_DIR":
            is_included = self._is_included(site.file)
            return _SOURCE_FOLDER if is_included else Value.one_of([source_folder(site)])
        if name == "CMAKE_CURRENT_LIST_DIR" and site.definition:
            return _SOURCE_FOLDER
        is_in_function = site.definition and site.definition.name == "function"
        if name == "CMAKE_CURRENT_LIST_DIR" or (name == _FUNCTION_FOLDER and is_in_function):
            return Value.one_of([folder_pattern(site.file.path.parent)])
        if name in _OF_A_PROJECT and (value := self._of_project(site, name)):
            return value
        if name.startswith("CMAKE_MATCH_") and name[-1].isdigit():
            return ANY
        if ONE_PATH.fullmatch(name):
            return _BUILD_FOLDER if "BINARY" in name else PATH
        if ONE_WORD.fullmatch(name):
            return ITEM
        found = _FOLDER_OF_PROJECT.fullmatch(name)
        if found and (folders := self._project.folders_of_project(found[1])):
            if found[2] == "BINARY":
                return _BUILD_FOLDER
            # Another project's is empty until that project has been added.
            is_own = any(root.folder in folders for root in self._project.roots(site.file))
            return Value.one_of(map(folder_pattern, folders), Doubt.NONE if is_own else Doubt.ITEM)
        return None

    @cached_method
    def _is_included(self, file: Listfile) -> bool:
        """For a `CMakeLists.txt`, which then runs in the folder of the file that includes it."""
        sites = self._file_commands.naming(file.folder.name.lower()) if file.is_directory else []
        return any(s.name == "include" and s.words[0].endswith(file.path.name) for s in sites)

    def _of_project(self, site: Site, name: str) -> Value | None:
        roots = [root for root in self._project.roots(site.file) if root.names]
        if not roots:
            return None
        # A module or a definition can also run on behalf of another project.
        is_sure = site.file.is_directory and not site.definition
        is_started = any(call.precedes_always(site) for call in site.file.calls("project"))
        if roots[-1].file is site.file and name != "CMAKE_SOURCE_DIR":
            is_sure &= is_started  # Before the first `project()`, it is empty.
        if name.startswith("CMAKE_"):
            roots += self._adding_projects(site.file)
        elif is_started:
            roots = roots[:1]
        else:
            # Before its own `project()`, a directory still belongs to the one around it.
            roots = roots[: 2 if roots[0].file is site.file else 1]
            roots += self._adding_projects(site.file)
            is_sure &= not self._has_hidden_project
        # Another `project()` in the same directory changes only the name.
        is_sure &= name.endswith("DIR") or not self._has_hidden_project
        doubt = Doubt.NONE if is_sure else Doubt.ITEM
        if name.endswith("DIR"):
            return Value.one_of([folder_pattern(root.folder) for root in roots], doubt)
        names = [text for root in roots for text in root.names]
        if any("$" in text for text in names):
            return None
        return Value.one_of(map(Pattern.of, names), doubt)

    @cached_method
    def _adding_projects(self, file: Listfile) -> list[Root]:
        """Those that add one of the folders around the file from the side, as `../src`."""
        found = []
        own = self._project.roots(file)
        for folder in file.path.parents:
            for site in self._file_commands.naming(folder.name.lower()):
                is_from_side = not file.path.is_relative_to(site.file.path.parent)
                if is_from_side and site.name == "add_subdirectory":
                    if ".." in site.words[0] or "{" in site.words[0]:
                        roots = self._project.roots(site.file)
                        found += [r for r in roots if r.names and r not in own]
            if folder == own[-1].folder:
                break
        return found

    @cached_property
    def _has_hidden_project(self) -> bool:
        """Whether `project()` may run from elsewhere than a directory's own commands."""
        if calls_project_indirectly(self._project):
            return True
        sites = self._project.calls("project")
        return any(site.definition or not site.file.is_directory for site in sites)
