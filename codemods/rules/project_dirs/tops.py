"""Which variables name the top project's folders and name at a command, in any parent."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemods.cst.nodes import If
from codemods.language.signatures import is_built_in
from codemods.model.model import Model
from codemods.project.listfile import Listfile, Site, Unit

_SOURCE_PATH = re.compile(r"\$\{CMAKE_SOURCE_DIR\}/([\w.+-]+(?:/[\w.+-]+)*)")


class Ways(NamedTuple):
    """How a command comes to run."""

    entries: list[Site]
    """The commands of top `CMakeLists.txt` files during which it may run."""
    units: list[Unit]
    """The files and definitions on the way from there."""
    has_other_callers: bool
    """Whether one of those definitions may be called from anywhere."""


def ways_to(model: Model, site: Site) -> Ways:
    if model.analysis(_is_top, site.unit):
        return Ways([site], [], False)
    return model.analysis(_find_ways, site.unit)


def _find_ways(model: Model, start: Unit) -> Ways:
    entries, units, has_others = [], [start], False
    seen = {start}
    for unit in units:
        callers = model.callers(unit)
        if isinstance(unit, Site) and model.has_other_callers(unit):
            callers = [*callers, unit]  # Whoever calls it does so after its definition.
            has_others = True
        for caller in callers:
            if model.analysis(_is_top, caller.unit):
                entries.append(caller)
            elif caller.unit not in seen:
                seen.add(caller.unit)
                units.append(caller.unit)
    return Ways(entries, units, has_others)


def _is_top(model: Model, unit: Unit) -> bool:
    """Whether it starts a project that lies in no other, or that the user named and none adds."""
    if isinstance(unit, Site) or not (unit.is_directory and unit.calls("project")):
        return False
    project, folder = model.project, unit.path.parent
    if folder in project.paths or unit.path in project.paths:
        return len(project.roots(unit)) == 1 or not model.callers(unit)
    folders = model.analysis(_source_folders)
    return folders.isdisjoint(folder.parents) and not model.roles(unit).is_vendored


def _source_folders(model: Model) -> set[Path]:
    return {file.path.parent for file in model.project.all_files if file.is_directory}


class Top:
    """A project that is built by itself."""

    def __init__(self, model: Model, file: Listfile) -> None:
        self._model, self.file = model, file
        self._calls = [site for site in file.calls("project") if site.words and not site.definition]
        self._is_set: dict[str, bool] = {}
        self._stands_alone: dict[Listfile, bool] = {}

    def runs(self, site: Site) -> bool:
        return any(entry.file is self.file for entry in ways_to(self._model, site).entries)

    def replacements(self, site: Site, variable: str) -> list[str]:
        """The variables with the same value, best first. A name in quotes is that text."""
        ways = ways_to(self._model, site)
        if any(entry.file is not self.file for entry in ways.entries):
            return []
        folders = [u for u in ways.units if isinstance(u, Listfile) and u.is_directory]
        is_after = all(map(self._follows_project, ways.entries))
        is_nested = self._has_hidden_project or any(file.calls("project") for file in folders)
        kind = variable.removeprefix("CMAKE_").removeprefix("PROJECT_")
        found = []
        if is_after and not (is_nested or ways.has_other_callers):
            found.append(f"PROJECT_{kind}")
        if is_after and self._name and kind == "NAME":
            found.append(f'"{self._name}"')
        elif is_after and self._name and not self._is_name_shared:
            # A parent may call a function, and then PROJECT_SOURCE_DIR is the parent's.
            found.insert(0 if site.definition else 1, f"{self._name}_{kind}")
        if kind != "NAME" and not (folders or ways.has_other_callers):
            found.append(f"CMAKE_CURRENT_{kind}")
        return [name for name in found if not self.is_set(name, site)]

    def is_set(self, variable: str, site: Site) -> bool:
        """Whether the project sets it: by name anywhere, or in any way before the command."""
        writes = self._model.reaching(site, variable).traced
        return self._is_set_by_name(variable) or any(write.name != "project" for write in writes)

    def _is_set_by_name(self, variable: str) -> bool:
        if variable not in self._is_set:
            sites = [use.site for use in self._model.spelled_uses(variable) if use.writes]
            for site in self._model.project.sites_with(variable):
                bound = {"function": site.words, "macro": site.words, "foreach": site.words[:1]}
                if variable in bound.get(site.name, ()):
                    sites.append(site)
            self._is_set[variable] = any(map(self.runs, sites))
        return self._is_set[variable]

    def _follows_project(self, site: Site) -> bool:
        for call in self._calls:
            head = call.parent
            if (
                head
                and isinstance(block := head.statement, If)
                and site.offset > block.footer.offset
            ):
                # Each branch, down to an else(), may have its own project().
                heads = {c.parent for c in self._calls if c.parent and c.parent.statement is block}
                if head.name == "else" and len(heads) == len(block.clauses):
                    call = head.opener
            if call.precedes_always(site):
                return True
        return False

    @cached_property
    def _name(self) -> str | None:
        names = {self._model.value(call, call.arguments[0]).literal for call in self._calls}
        name = names.pop() if len(names) == 1 else None
        return name if name and re.fullmatch(r"[A-Za-z0-9_.+-]+", name) else None

    @cached_property
    def _other_projects(self) -> list[Site]:
        calls = self._model.project.calls("project")
        return [c for c in calls if c.words and c not in self._calls and self.runs(c)]

    @cached_property
    def _has_hidden_project(self) -> bool:
        """Whether a macro or an included file calls `project()`, for its caller's folder."""
        for call in self._other_projects:
            is_included = any(site.name == "include" for site in self._model.callers(call.file))
            if is_included or call.definition or not call.file.is_directory:
                return True
        return False

    @cached_property
    def _is_name_shared(self) -> bool:
        values = [self._model.value(call, call.arguments[0]) for call in self._other_projects]
        return any(value.fits(self._name or "") for value in values)

    def has(self, path: str, beside: Listfile | None = None) -> bool:
        """Whether the project, or the folder of another file, has this file or folder."""
        full = f"\n{(beside or self.file).path.parent.as_posix()}/{path}"
        paths = self._model.project.all_paths
        return f"{full}\n" in paths or f"{full}/" in paths

    def may_stand_alone(self, unit: Unit) -> bool:
        """Whether it starts a nested project that may also be the top of a build."""
        if isinstance(unit, Site) or not (unit.is_directory and unit.calls("project")):
            return False
        if unit not in self._stands_alone:
            is_guarded = any(call.parent for call in unit.calls("project"))
            is_whole = bool(unit.calls("cmake_minimum_required"))
            self._stands_alone[unit] = is_guarded or (is_whole and not self._needs_the_top(unit))
        return self._stands_alone[unit]

    def _needs_the_top(self, file: Listfile) -> bool:
        """Whether it always uses a source path or a command that only the top can give it."""
        for site in file.sites:
            if site.parent or site.statement is not site.command:
                continue
            for path in _SOURCE_PATH.findall(site.command.text):
                if self.has(path) and not self.has(path, file):
                    return True
            definitions = self._model.project.definitions(site.name)
            if definitions and not is_built_in(site.name):
                if not any(self._model.during(each, file) for each in definitions):
                    return True
        return False
