"""Which variables name the top project's folders and name at a command, in any parent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.language.signatures import is_built_in
from codemods.language.target_names import is_valid_name
from codemods.model.cmake_variables import calls_project_indirectly
from codemods.model.graphs import reachable
from codemods.model.guards import one_holds
from codemods.model.model import Model
from codemods.model.scopes import has_own_scope
from codemods.project.listfile import Listfile, Site, Unit

_SOURCE_PATH = re.compile(r"\$\{CMAKE_SOURCE_DIR\}/([\w.+-]+(?:/[\w.+-]+)*)")
_OWN_FOLDER = re.compile(r"\$\{(?!CMAKE_)(\w+)\}/")
# How a nested project prepares for being built by itself.
_DOES_WITHOUT_TOP = re.compile(
    r"NOT\s+TARGET|_IS_TOP_LEVEL|CMAKE_(SOURCE_DIR|PROJECT_NAME)\W+STREQUAL"
    r"|STREQUAL\W+CMAKE_(SOURCE_DIR|PROJECT_NAME)"
)


class Ways(NamedTuple):
    """How a command comes to run."""

    entries: list[Site]
    """The commands of top `CMakeLists.txt` files during which it may run."""
    files: list[Listfile]
    """The files on the way from there, the nearest first."""
    has_other_callers: bool
    """Whether a definition on the way may be called from anywhere."""


def ways_to(model: Model, site: Site) -> Ways:
    if model.analysis(_is_top, site.unit):
        return Ways([site], [], False)
    return model.analysis(_find_ways, site.unit)


def tops_of(model: Model, site: Site) -> list[Listfile]:
    """None for a script, nor for a file that `project()` runs: it runs in `try_compile()` too."""
    entries = ways_to(model, site).entries
    is_hook = all(entry.name == "project" and entry is not site for entry in entries)
    if is_hook or not model.runners(site.unit).project:
        return []
    return [entry.file for entry in entries]


def _find_ways(model: Model, start: Unit) -> Ways:
    entries, units, has_others = [], [start], False
    seen = {start}
    for unit in units:
        callers = model.callers(unit)
        if isinstance(unit, Site) and model.has_other_callers(unit):
            callers = [*callers, unit]  # Whoever calls it does so after its definition.
            has_others = True
        elif isinstance(unit, Listfile) and _is_run_from_outside(model, unit):
            continue
        for caller in callers:
            if model.analysis(_is_top, caller.unit):
                entries.append(caller)
            elif caller.unit not in seen:
                seen.add(caller.unit)
                units.append(caller.unit)
    return Ways(entries, [unit for unit in units if isinstance(unit, Listfile)], has_others)


def _is_run_from_outside(model: Model, file: Listfile) -> bool:
    """A whole project or a toolchain file, to which only a path that could be anything leads."""
    if model.known_callers(file):
        return False
    is_project = file.is_directory and file.calls("project")
    return (
        bool(is_project and file.calls("cmake_minimum_required")) or model.roles(file).is_toolchain
    )


def _is_top(model: Model, unit: Unit) -> bool:
    """Whether it starts a project that lies in no other, or that the user named and none adds."""
    if isinstance(unit, Site) or not (unit.is_directory and _project_calls(model, unit)):
        return False
    project, folder = model.project, unit.path.parent
    if folder in project.paths or unit.path in project.paths:
        return len(project.roots(unit)) == 1 or not model.callers(unit)
    folders = model.analysis(_source_folders)
    return folders.isdisjoint(folder.parents) and not model.roles(unit).is_vendored


def _project_calls(model: Model, file: Listfile) -> list[Site]:
    """Its own; or if it has none, those in the modules that it includes and the macros it calls."""
    own = [site for site in file.calls("project") if site.words and not site.definition]
    return own or model.analysis(_calls_on_behalf).get(file, [])


def _calls_on_behalf(model: Model) -> dict[Unit, list[Site]]:
    def runners(unit: Unit) -> list[Unit]:
        callers = [] if has_own_scope(unit) else model.callers(unit)
        return [site.unit for site in callers if model.callees(site).is_sure]

    found = defaultdict(list)
    for call in model.project.calls("project"):
        for unit in reachable([call.unit], runners) if call.words else ():
            found[unit].append(call)
    return found


def _source_folders(model: Model) -> set[Path]:
    return {file.path.parent for file in model.project.all_files if file.is_directory}


class Top:
    """A project that is built by itself."""

    def __init__(self, model: Model, file: Listfile) -> None:
        self._model, self.file = model, file
        self._calls = _project_calls(model, file)

    def replacements(self, site: Site, variable: str) -> list[str]:
        """The variables with the same value, best first. A name in quotes is that text."""
        ways = ways_to(self._model, site)
        if any(entry.file is not self.file for entry in ways.entries):
            return []
        folders = [file for file in ways.files if file.is_directory]
        is_after = all(map(self._follows_project, ways.entries))
        is_guess = any(map(self._model.has_other_callers, set(ways.files).difference(folders)))
        if is_guess:
            # The fix is unsafe anyway, and most of these ways are never taken.
            is_after = any(map(self._follows_project, ways.entries))
        is_open = is_guess or ways.has_other_callers
        is_nested = self._has_hidden_project or any(file.calls("project") for file in folders)

        kind = variable.removeprefix("CMAKE_").removeprefix("PROJECT_")
        found = []
        if is_after and not (is_nested or is_open):
            found.append(f"PROJECT_{kind}")
        if is_after and self._name and (kind == "NAME" or is_guess or not self._is_name_shared):
            by_name = f'"{self._name}"' if kind == "NAME" else f"{self._name}_{kind}"
            # A parent may call a function, and then PROJECT_SOURCE_DIR is the parent's.
            found.insert(0 if site.definition else 1, by_name)
        if kind != "NAME" and not (folders or is_open):
            found.append(f"CMAKE_CURRENT_{kind}")
        return [name for name in found if not self.is_set(name, site)]

    def is_set(self, variable: str, site: Site) -> bool:
        """Whether the project may have given it a value of its own by then."""
        writes = [*self._model.reaching(site, variable).sites, *self._writes_by_prefix(variable)]
        return any(write.name != "project" for write in writes)

    @cached_method
    def _writes_by_prefix(self, variable: str) -> list[Site]:
        """As `cmake_parse_arguments()` makes them, or FetchContent for a name that it is given."""
        project = self._model.project
        prefix = re.sub(r"_(NAME|SOURCE_DIR|BINARY_DIR)$", "", variable)
        found = [s for s in project.calls("cmake_parse_arguments") if self._model.sets(s, variable)]
        for site in project.calls("fetchcontent_declare"):
            found += [site] if "".join(site.words[:1]).lower() == prefix.lower() else []
        return found

    def _follows_project(self, site: Site) -> bool:
        """Each branch of an `if()` may have a `project()` of its own."""
        guards = self._model.guards
        earlier = []
        for call in self._calls:
            steps = self._model.during(call, self.file)
            if all(step.offset < site.offset for step in steps):
                earlier.append(guards.of(call))
        return one_holds(earlier, guards.of(site))

    @cached_property
    def _name(self) -> str | None:
        names = {self._model.value(call, call.arguments[0]).literal for call in self._calls}
        name = names.pop() if len(names) == 1 else None
        return name if name and is_valid_name(name) else None

    @cached_property
    def _nested_calls(self) -> list[Site]:
        calls = [call for call in self._model.project.calls("project") if call not in self._calls]
        return [call for call in calls if call.words and self.file in tops_of(self._model, call)]

    @cached_property
    def _has_hidden_project(self) -> bool:
        """Whether a macro or an included file calls `project()`, for its caller's folder."""
        if calls_project_indirectly(self._model.project):
            return True
        for call in self._nested_calls:
            is_included = any(site.name == "include" for site in self._model.callers(call.file))
            if is_included or call.definition or not call.file.is_directory:
                return True
        return False

    @cached_property
    def _is_name_shared(self) -> bool:
        values = [self._model.value(call, call.arguments[0]) for call in self._nested_calls]
        return any(value.fits(self._name or "") for value in values)

    def has(self, path: str, beside: Listfile | None = None) -> bool:
        """Whether the project, or the folder of another file, has this file or folder."""
        if not path:
            return False
        full = f"\n{(beside or self.file).path.parent.as_posix()}/{path}"
        paths = self._model.project.all_paths
        return f"{full}\n" in paths or f"{full}/" in paths

    @cached_property
    def is_part_of_sibling(self) -> bool:
        """Whether it is written to be added by a project beside it, as Clang is by LLVM."""
        if all(not call.parent for call in self._calls):
            return False
        callers = self._model.callers(self.file)
        return any(not site.file.path.is_relative_to(self.file.path.parent) for site in callers)

    def may_stand_alone(self, file: Listfile) -> bool:
        """Whether it starts a nested project that may also be the top of a build."""
        calls = file.calls("project")
        if any(call.parent for call in calls):
            return True
        is_whole = bool(calls and file.calls("cmake_minimum_required"))
        return is_whole and not self._needs_the_top(file)

    def _needs_the_top(self, file: Listfile) -> bool:
        """Whether it uses a file, command, folder or target that only the top can give it."""
        packages = [site.words[0].lower() for site in file.calls("find_package") if site.words]
        if _DOES_WITHOUT_TOP.search(file.text) or (self._name or "").lower() in packages:
            return False
        for path in _SOURCE_PATH.findall(file.text):
            if self.has(path) and not self.has(path, file):
                return True
        for site in file.sites:
            if not site.parent and site.statement is site.command:
                for makers in self._makers(site):
                    if makers and not any(self._model.during(each, file) for each in makers):
                        return True
        return False

    def _makers(self, site: Site) -> Iterator[Sequence[Site]]:
        """For each thing that the command cannot do without, the commands that may make it."""
        model = self._model
        if not is_built_in(site.name):
            yield model.project.definitions(site.name)
        for name in _OWN_FOLDER.findall(site.command.text):
            yield model.reaching(site, name).sites
        for argument in site.arguments[1:] if site.name == "target_link_libraries" else ():
            made = model.targets.named(site, argument)
            yield [each.origin for each in made if each.kind != "IMPORTED" and each.name.literal]
