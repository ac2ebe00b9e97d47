"""The listfiles that `cmake -P` or an installation runs, with variables of their own."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Evaluate
from codemods.model.paths import caseless
from codemods.model.patterns import Hole, Pattern, PatternIndex
from codemods.model.template_files import TemplateFiles
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_ONLY_IN_SCRIPTS = re.compile(r"cmake_argv|cmake_script_mode_file|ctest_(start|build|test)\s*\(")
_SETS_SYSTEM = re.compile(
    r"set\s*\(\s*cmake_(system_name|sysroot|c(xx)?_compiler)\s|cmake_try_compile_platform_variables"
)
_NAMED_IN_TEXT = re.compile(r'(?:-P|SCRIPT)"?\s*"?[^\s"]*?([\w.+-]+\.cmake)')
_INCLUDE = re.compile(r'include\s*\([\s\\"]*(?:[^\s()]*/)?([\w.+-]+)')


class Runners(NamedTuple):
    """What may run a piece of code."""

    script: bool
    project: bool


class Scripts:
    def __init__(
        self,
        project: Project,
        graph: CallGraph,
        evaluate: Evaluate,
        templates: Callable[[], TemplateFiles],
    ) -> None:
        self._project, self._graph = project, graph
        self._evaluate, self._templates = evaluate, templates
        self._names: PatternIndex[Listfile] = PatternIndex()
        for file in project.all_files:
            if "-P" in file.text or "SCRIPT" in file.text:
                for name in _names_of_scripts(file, evaluate):
                    self._names[caseless(name)].append(file)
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
                in_script |= unit in self or unit.path.stem.lower() in self._included_by_generated
                in_project |= unit not in self and not callers
            pending += [caller for caller in dict.fromkeys(callers) if caller not in seen]
            seen.update(callers)
        return Runners(in_script, in_project)

    @cached_property
    def generated_code(self) -> str:
        """The text from which the project makes scripts."""
        texts = []
        for site in self._project.calls("install", "file", "configure_file"):
            if site.name == "install" and "CODE" not in site.words:
                continue
            names = (word.rpartition("/")[2].lower() for word in site.words[1:3])
            if site.name != "install" and not any(map(self._is_named, names)):
                continue
            for argument in site.arguments:
                texts.append(argument.text)
                texts += [item.filled("?") for item in self._evaluate(site, argument).seen_items]
            texts += self._templates().texts_for(site) if site.name == "configure_file" else ()
        return "\n".join(texts)

    @cached_property
    def _included_by_generated(self) -> set[str]:
        names = _INCLUDE.findall(self.generated_code.lower())
        return {name.removesuffix(".cmake") for name in names}

    def _is_named(self, file_name: str) -> bool:
        return any(name.literal for name, _ in self._names.matching(file_name))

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
            name = file.path.name.lower()
            fits_a_path = bool(self._names.matching(name))
            self._scripts[file] = self._is_named(name) or self._looks_like_one(file, fits_a_path)
        return self._scripts[file]

    def _looks_like_one(self, file: Listfile, fits_a_path: bool) -> bool:
        if file.is_directory:
            return False
        callers = self._graph.callers(file)
        if any(_spells(site, file) for site in callers):
            return False
        if not callers and file.calls("cmake_minimum_required"):
            return True
        # A path that is not wholly known is taken to lead to a file that nothing else runs.
        if not callers and fits_a_path and not is_toolchain(file):
            return True
        return bool(_ONLY_IN_SCRIPTS.search(file.lowered))


def is_toolchain(file: Listfile) -> bool:
    is_named = "toolchain" in file.path.name.lower()
    return not file.is_directory and (is_named or bool(_SETS_SYSTEM.search(file.lowered)))


def _names_of_scripts(file: Listfile, evaluate: Evaluate) -> Iterator[Pattern]:
    yield from map(Pattern.of, _NAMED_IN_TEXT.findall(file.text))
    for site in file.sites_with("-P"):
        for flag, argument in zip(site.words, site.arguments[1:], strict=False):
            for path in evaluate(site, argument).seen_items if flag == "-P" else ():
                if path.file_name.literal or not (path.is_given or Hole.BUILD_FOLDER in path):
                    yield path.file_name


def _spells(site: Site, file: Listfile) -> bool:
    return file.path.stem.lower() in site.command.text.lower()
