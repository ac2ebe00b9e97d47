"""The listfiles that `cmake -P` runs, with variables of their own."""

import re
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Evaluate
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_ONLY_IN_SCRIPTS = re.compile(r"cmake_argv|cmake_script_mode_file|ctest_(start|build|test)\s*\(")
_NAMED_IN_TEXT = re.compile(r'(?:-P|SCRIPT)"?\s*"?[^\s"]*?([\w.+-]+\.cmake)')


class Runners(NamedTuple):
    """What may run a piece of code."""

    script: bool
    project: bool


class Scripts:
    def __init__(self, project: Project, graph: CallGraph, evaluate: Evaluate) -> None:
        self._graph = graph
        names: set[str | None] = set()
        for file in project.all_files:
            if "-P" in file.text or "SCRIPT" in file.text:
                names.update(_NAMED_IN_TEXT.findall(file.text))
                for site in file.sites_with("-P"):
                    for flag, argument in zip(site.words, site.arguments[1:], strict=False):
                        paths = evaluate(site, argument).seen_items if flag == "-P" else ()
                        names.update(path.file_name.literal for path in paths)
        self._names = {name.lower() for name in names if name}
        self._scripts: dict[Listfile, bool] = {}

    @cached_method
    def runners(self, start: Unit) -> Runners:
        in_script = in_project = False
        seen, pending = {start}, [start]
        for unit in pending:
            if isinstance(unit, Site):
                callers: list[Unit] = [call.unit for call in self._graph.callers(unit)]
                callers = callers or [unit.file]
            else:
                callers = self._includers(unit)
                in_script |= unit in self
                in_project |= unit not in self and not callers
            pending += [caller for caller in dict.fromkeys(callers) if caller not in seen]
            seen.update(callers)
        return Runners(in_script, in_project)

    @cached_method
    def _includers(self, file: Listfile) -> list[Unit]:
        """An include with an unknown path says nothing about scripts."""
        if file.is_directory:
            return []
        return [
            caller.unit
            for caller in self._graph.known_callers(file)
            if _spells(caller, file) or not (file in self or caller.file in self)
        ]

    def __contains__(self, file: Listfile) -> bool:
        if file not in self._scripts:
            is_named = file.path.name.lower() in self._names
            self._scripts[file] = is_named or self._looks_like_one(file)
        return self._scripts[file]

    def _looks_like_one(self, file: Listfile) -> bool:
        if file.is_directory:
            return False
        callers = self._graph.callers(file)
        if any(_spells(site, file) for site in callers):
            return False
        is_alone = bool(file.calls("cmake_minimum_required")) and not callers
        return is_alone or bool(_ONLY_IN_SCRIPTS.search(file.lowered))


def _spells(site: Site, file: Listfile) -> bool:
    return file.path.stem.lower() in site.command.text.lower()
