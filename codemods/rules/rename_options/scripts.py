"""The listfiles that `cmake -P` runs, with variables of their own."""

import re

from codemods.project.entries import Entries, Unit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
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
        self._runners: dict[Listfile, tuple[bool, bool]] = {}

    def runners(self, file: Listfile) -> tuple[bool, bool]:
        """Whether a script runs the file, and whether the project does."""
        if file not in self._runners:
            in_script = in_project = False
            pending: list[Unit] = [file]
            for unit in pending:
                entries = self._entries.of(unit)
                if isinstance(unit, Listfile) and unit.path.name == "CMakeLists.txt":
                    in_project, entries = True, []
                elif isinstance(unit, Listfile) and self._is_script(unit):
                    in_script = True
                    entries = [site for site in entries if unit.path.stem in site.command.text]
                elif unit is not file and not entries:
                    in_project = in_project or isinstance(unit, Listfile)
                # An include with an unknown path says nothing about what a script runs.
                pending += {
                    e.unit for e in entries if self._counts(e.file, unit, e.command.text)
                } - {*pending}
            self._runners[file] = (in_script, in_project)
        return self._runners[file]

    def _counts(self, includer: Listfile, unit: Unit, command: str) -> bool:
        is_named = not isinstance(unit, Listfile) or unit.path.stem in command
        return is_named or not self._is_script(includer)

    def _is_script(self, file: Listfile) -> bool:
        if file.path.name in self._names:
            return True
        if file.path.name == "CMakeLists.txt":
            return False
        if any(file.path.stem in site.command.text for site in self._entries.of(file)):
            return False
        is_alone = bool(file.calls("cmake_minimum_required")) and not self._entries.of(file)
        return is_alone or bool(_ONLY_IN_SCRIPTS.search(file.lowered))
