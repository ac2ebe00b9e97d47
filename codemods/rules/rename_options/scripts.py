"""The listfiles that `cmake -P` runs, with variables of their own."""

import re

from codemods.project.entries import Entries, Unit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import Evaluator, items

_ONLY_IN_SCRIPTS = re.compile(r"cmake_argv|cmake_script_mode_file|ctest_(start|build|test)\s*\(")
_NAMED_IN_TEXT = re.compile(r'(?:-P|SCRIPT)"?\s*"?[^\s"]*?([\w.+-]+\.cmake)')


class Scripts:
    def __init__(self, project: Project) -> None:
        self._entries, values = project.analysis(Entries), project.analysis(Evaluator)
        self._names: set[str] = set()
        for file in project.all_files:
            if "-P" in file.text or "SCRIPT" in file.text:
                self._names.update(_NAMED_IN_TEXT.findall(file.text))
                for site in file.sites_with("-P"):
                    for flag, argument in zip(site.words, site.arguments[1:], strict=False):
                        paths = items(values.argument(site, argument)) if flag == "-P" else ()
                        self._names.update(path.rpartition("/")[2] for path in paths)
        self._scripts: dict[Listfile, bool] = {}
        self._runners: dict[Unit, tuple[bool, bool]] = {}

    def runners(self, start: Unit) -> tuple[bool, bool]:
        """Whether a script runs this file or definition, and whether the project does."""
        if start not in self._runners:
            in_script = in_project = False
            pending = [start]
            for unit in pending:
                if isinstance(unit, Site):
                    callers: list[Unit] = [call.unit for call in self._entries.of(unit)]
                    callers = callers or [unit.file]
                else:
                    callers = [entry.unit for entry in self._includes(unit)]
                    is_script = self.is_script(unit)
                    in_script |= is_script
                    in_project |= not is_script and not callers
                pending += [caller for caller in dict.fromkeys(callers) if caller not in pending]
            self._runners[start] = (in_script, in_project)
        return self._runners[start]

    def _includes(self, file: Listfile) -> list[Site]:
        """An include with an unknown path says nothing about scripts."""
        if file.path.name == "CMakeLists.txt":
            return []
        return [
            entry
            for entry in self._entries.of(file)
            if file.path.stem in entry.command.text
            or not (self.is_script(file) or self.is_script(entry.file))
        ]

    def is_script(self, file: Listfile) -> bool:
        if file not in self._scripts:
            self._scripts[file] = file.path.name in self._names or self._looks_like_one(file)
        return self._scripts[file]

    def _looks_like_one(self, file: Listfile) -> bool:
        if file.path.name == "CMakeLists.txt":
            return False
        if any(file.path.stem in site.command.text for site in self._entries.of(file)):
            return False
        is_alone = bool(file.calls("cmake_minimum_required")) and not self._entries.of(file)
        return is_alone or bool(_ONLY_IN_SCRIPTS.search(file.lowered))
