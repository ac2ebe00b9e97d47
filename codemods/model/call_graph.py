"""Which commands run each file, function and macro."""

import re
from collections import defaultdict
from functools import cached_property

from codemods.language.signatures import is_built_in
from codemods.model.callees import LISTFILE, RUNS_FILES, CalleeFinder, name_in_paths
from codemods.model.calls import Calls, Evaluate
from codemods.model.paths import caseless, key_of
from codemods.model.patterns import PatternIndex
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_ENDS_IN_REFERENCE = re.compile(r"\}[^/]*/?$")
_RUNS_FILE = re.compile(
    r"(?:include|find_package|find_dependency|add_subdirectory|subdirs|fetchcontent_makeavailable)"
    r"[ \t]*\((?:\s|#.*)*(\"[^\"]*|[^\s)]*)"
)


class CallGraph:
    """A command whose path is unknown counts only for the files that nothing else leads to."""

    def __init__(self, project: Project, calls: Calls, evaluate: Evaluate) -> None:
        self._project, self.callees = project, CalleeFinder(project, calls, evaluate).of
        self._callers: dict[Unit, list[Site]] = {}
        self._callers_by_name: dict[Listfile, list[Site]] = {}
        self._by_last_part: dict[str, dict[Unit, list[Site]]] = {}
        self._reachable: dict[Unit, set[Unit]] = {}

    def callers(self, unit: Unit) -> list[Site]:
        if unit not in self._callers:
            if isinstance(unit, Site):
                name = unit.words[0].lower() if unit.words else ""
                found = self._project.calls(name) if name and not is_built_in(name) else []
            else:
                found = self._callers_of_file(unit)
            self._callers[unit] = found
        return self._callers[unit]

    def _callers_of_file(self, file: Listfile) -> list[Site]:
        by_name, vague = self._computed_paths
        found = [*self.callers_by_name(file), *by_name.get(file, ())]
        found = [site for site in dict.fromkeys(found) if _may_lead_to(site, file)]
        fitting = (site for _, sites in vague.matching(key_of(file.path)) for site in sites)
        return found or [site for site in dict.fromkeys(fitting) if _may_lead_to(site, file)]

    def callers_by_name(self, file: Listfile) -> list[Site]:
        """Those of `callers` that spell the file's name, or stand in a loop that does."""
        if file not in self._callers_by_name:
            self._callers_by_name[file] = self._find_by_name(file)
        return self._callers_by_name[file]

    def _find_by_name(self, file: Listfile) -> list[Site]:
        name = name_in_paths(file).lower()
        stem = re.sub(r"^find|(-?config)?\.cmake$", "", name)
        keys = dict.fromkeys(filter(None, (name, name.removesuffix(".cmake"), stem)))
        sites = [site for key in keys for site in self._spelling(key).get(file, ())]
        for other, offset in self._runners.get("", ()):
            if stem in other.lowered and (site := other.site_at(offset)):
                heads = (site, *site.enclosing())
                sites += [site for h in heads if keys.keys() & map(str.lower, h.words)][:1]
        found = dict.fromkeys(sites)
        return [
            site for site in found if file in self.callees(site).units and _may_lead_to(site, file)
        ]

    def _spelling(self, key: str) -> dict[Unit, list[Site]]:
        """The commands whose path ends in this name, by the file that each runs."""
        if key not in self._by_last_part:
            self._by_last_part[key] = by_file = defaultdict[Unit, list[Site]](list)
            for site in filter(None, (file.site_at(at) for file, at in self._runners.get(key, ()))):
                for unit in self.callees(site).units:
                    by_file[unit].append(site)
        return self._by_last_part[key]

    @cached_property
    def _runners(self) -> dict[str, list[tuple[Listfile, int]]]:
        """Where a command may run a file, by the path's last part, or under "" if that is open."""
        places = defaultdict(list)
        for file in self._project.all_files:
            for found in _RUNS_FILE.finditer(file.lowered):
                name = (
                    found[1]
                    .strip('"')
                    .replace("\\\\", "/")
                    .removesuffix(LISTFILE.lower())
                    .rstrip("/")
                    .rpartition("/")[2]
                )
                is_open = (
                    "}" in name or name in (".", "..") or found[0].startswith(("sub", "fetch"))
                )
                places["" if is_open else name].append((file, found.start()))
        return places

    @cached_property
    def _computed_paths(self) -> tuple[dict[Unit, list[Site]], PatternIndex[Site]]:
        """The commands that compute a file's name: by that file, and by path if it is unknown."""
        by_file: dict[Unit, list[Site]] = defaultdict(list)
        vague: PatternIndex[Site] = PatternIndex()
        for file, offset in self._runners.get("", ()):
            if (site := file.site_at(offset)) and site.name in RUNS_FILES:
                for unit in self.callees(site).units:
                    by_file[unit].append(site)
                for path in self.callees(site).vague:
                    vague[caseless(path)].append(site)
        return by_file, vague

    def has_other_callers(self, unit: Unit) -> bool:
        """Whether something besides `callers` may run it."""
        if isinstance(unit, Listfile):
            is_project = unit.is_directory and unit.calls("project", "cmake_minimum_required")
            callers = self.callers_by_name(unit) or self.callers(unit)
            return bool(is_project) or not any(unit in self.callees(c).units for c in callers)
        return not self.callers(unit) or self.is_called_indirectly(unit)

    def is_called_indirectly(self, definition: Site) -> bool:
        name = definition.words[0].lower() if definition.words else ""
        return self._indirect_calls is None or name in self._indirect_calls

    @cached_property
    def _indirect_calls(self) -> str | None:
        """The text of the commands that call by name; None if one may call anything."""
        sites = self._project.calls("cmake_language", "variable_watch")
        text = "\n".join(site.command.text for site in sites)
        return None if re.search(r"CALL\s+\"?\$", text) else text.lower()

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


def sites_in(unit: Unit) -> list[Site]:
    """The commands of a file or a definition, without those of the definitions inside it."""
    return (unit.file if isinstance(unit, Site) else unit).sites_by_unit.get(unit, [])


def _may_lead_to(site: Site, file: Listfile) -> bool:
    """A computed path is taken not to lead back up to a directory around the command."""
    is_upwards = file.is_directory and site.file.path.is_relative_to(file.path.parent)
    is_computed = bool(_ENDS_IN_REFERENCE.search(site.words[0]))
    return site.file is not file and not (is_upwards and is_computed)
