"""Which commands run each file, function and macro."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from codemods.caching import cached_method
from codemods.model.callees import Absence, CalleeFinder, Callees, runs_in_own_scope
from codemods.model.calls import Calls, Evaluate
from codemods.model.definitions import name_of
from codemods.model.file_commands import ADDS_DIRECTORY, FileCommands, names_in_paths
from codemods.model.graphs import reachable
from codemods.model.paths import caseless, key_of, resolve
from codemods.model.patterns import Pattern, PatternIndex
from codemods.project.file_search import read_text
from codemods.project.listfile import Listfile, Site, Unit, file_of
from codemods.project.project import Project
from codemods.project.words import WORD

_MOST_GUESSES = 100
_ENDS_IN_REFERENCE = re.compile(r"\}[^/]*/?$")
# These can hold a file's name, but do not run it, or only as `callees` says.
_ONLY_MENTION = frozenset(
    "include find_package find_dependency if elseif else endif message install".split()
)
_BEFORE_PATH = r'(include\b[\s(\\"]*|-p\b[\s"]*|\bscript\s+"?)'
_BEFORE_SCRIPT = frozenset({"-P", "SCRIPT", "CODE"})


class CallGraph:
    def __init__(
        self,
        project: Project,
        calls: Calls,
        file_commands: FileCommands,
        evaluate: Evaluate,
        *,
        opens_files: bool,
    ) -> None:
        """`evaluate` gives paths, and must not need this graph."""
        self._project, self._definitions, self._file_commands = project, calls.own, file_commands
        self._evaluate = evaluate
        self._finder = CalleeFinder(project, calls, evaluate, opens_files=opens_files)
        self.callees, self.definitions = self._finder.of, calls.definitions
        self._computing_units: set[Unit] = set()

    @cached_method
    def callers(self, unit: Unit) -> list[Site]:
        """The commands of the project that may run it."""
        if isinstance(unit, Site):
            return self._definitions.calls(unit)
        if known := self.known_callers(unit):
            return list(dict.fromkeys([*known, *self._guessed_callers(unit)]))
        return self._guessed_callers(unit)

    @cached_method
    def known_callers(self, file: Listfile) -> list[Site]:
        """Those of `callers` that are known to give the file's name."""
        sites = self._spelling_callers(file)
        computing = self._computing(file.is_directory).units.get(file, [])
        sites += filter(self._is_seen_to_run, computing) if sites else computing
        return [s for s in dict.fromkeys(sites) if _may_lead_to(s, file)]

    def _spelling_callers(self, file: Listfile) -> list[Site]:
        sites: list[Site] = []
        for name in names_in_paths(file):
            sites += self._naming(name).units.get(file, ())
        return sites

    @cached_method
    def _naming(self, name: str) -> "_ByCallee":
        return _ByCallee(self._file_commands.naming(name), self.callees)

    def _is_seen_to_run(self, site: Site) -> bool:
        """What a toolchain file or a script computes leads only to files that nothing else does."""
        return site.file.is_directory or self._is_module_run(site.file)

    @cached_method
    def _is_module_run(self, file: Listfile) -> bool:
        return bool(self._spelling_callers(file)) or file in self._computing(False).units

    def _guessed_callers(self, file: Listfile) -> list[Site]:
        """A path that the project computes may lead to any file that fits it.

        One from the user or a package is taken to lead only to files that nothing else does.
        """
        is_left_over = not self.known_callers(file)
        sites: list[Site] = []
        for path, computing in self._computing(file.is_directory).fitting(file):
            if is_left_over:
                sites += computing
            elif not path.is_given:
                sites += filter(self._is_seen_to_run, computing)
        if file.is_directory:
            sites = [site for site in sites if _may_lead_to(site, file)]
        return list(dict.fromkeys(sites))

    def computing_commands(self, file: Listfile) -> list[Site]:
        """The commands that compute their path, and run files of this one's kind."""
        return self._computed_commands[file.is_directory]

    @cached_property
    def _computed_commands(self) -> dict[bool, list[Site]]:
        # A `project()` can run a toolchain file and others.
        hooks = self._project.calls("project") if self._finder.project_hooks else []
        found = {True: [], False: hooks}
        for site in self._file_commands.computed:
            is_directory = site.name in ADDS_DIRECTORY or "cmakelists" in site.words[0].lower()
            found[is_directory].append(site)
        return found

    @cached_method
    def _computing(self, for_directories: bool) -> "_ByCallee":
        return _ByCallee(self._computed_commands[for_directories], self.callees)

    @cached_method
    def has_other_callers(self, unit: Unit) -> bool:
        """Whether something besides `callers` may run it."""
        if isinstance(unit, Site):
            return not self.callers(unit) or self.is_called_indirectly(unit)
        if not self.known_callers(unit) or self.has_doubtful_caller(unit):
            return True
        if unit.is_directory:
            return bool(unit.calls("project", "cmake_minimum_required"))
        return self._is_named_in_code(unit)

    def has_doubtful_caller(self, file: Listfile) -> bool:
        """Whether `callers` leaves one out: as one of too many, or as not seen to run."""
        computing = self._computing(file.is_directory)
        sites = list(computing.units.get(file, ()))
        for path, fitting in computing.unknown_paths.matching(key_of(file.path)):
            if computing.has_too_many and not path.is_given:
                return True
            sites += [] if path.is_given else fitting
        return not all(map(self._is_seen_to_run, sites))

    def is_called_indirectly(self, definition: Site) -> bool:
        name = name_of(definition)
        return self._definitions.is_called_indirectly(name) or name in self._words_of_templates

    @cached_property
    def _words_of_templates(self) -> set[str]:
        """The lower-case words of the templates from which the project makes code that it runs."""
        words: set[str] = set()
        for site in self._project.calls("configure_file"):
            output = site.words[1].rpartition("/")[2].lower() if site.words[1:] else ""
            is_computed = "{" in output and output.endswith(".cmake")
            is_run = output == "cmakelists.txt" or self._file_commands.naming(output)
            if is_computed or is_run or (output.endswith(".cmake") and self._is_script(output)):
                for item in self._evaluate(site, site.arguments[0]).seen_items:
                    for path in self._files_at(resolve(site, item)):
                        words.update(WORD.findall(read_text(str(path)).lower()))
        return words

    def _is_script(self, name: str) -> bool:
        sites = self._project.sites_naming(name)
        return any(not _BEFORE_SCRIPT.isdisjoint(site.words) for site in sites)

    def _files_at(self, path: Pattern) -> list[Path]:
        if path.literal:
            return list(filter(self._project.may_read, [self._project.locate(path.literal)]))
        return self._project.other_files_named(path.file_name.literal or "")

    def _is_named_in_code(self, file: Listfile) -> bool:
        """As a script, in code that is evaluated or generated, or through `cmake_language()`."""
        if file.path.stem.lower() in self._words_of_templates:
            return True
        name = re.escape(file.path.stem.lower())
        for site in self._project.sites_naming(file.path.stem):
            if site.name not in _ONLY_MENTION or not _BEFORE_SCRIPT.isdisjoint(site.words):
                if re.search(rf"{_BEFORE_PATH}([^\s()]*/)?{name}\b", site.command.text.lower()):
                    return True
        return False

    @cached_method
    def _calls_in(self, unit: Unit) -> list[tuple[Site, Unit]]:
        found = []
        for site in sites_in(unit):
            if self._finder.may_run_code(site.name):
                callees = self.callees(site)
                found += [(site, callee) for callee in callees.units]
                if callees.absence is Absence.COMPUTED:
                    self._computing_units.add(unit)
        return found

    @cached_method
    def reachable(self, start: Unit) -> set[Unit]:
        """The units that are known to be able to run while `start` does, and `start`."""
        units = reachable([start], lambda unit: [callee for _, callee in self._calls_in(unit)])
        return set(units)

    def may_run_other_code(self, start: Unit) -> bool:
        """Whether code of the project may run while `start` does that is not `reachable`."""
        return not self.reachable(start).isdisjoint(self._computing_units)

    def sharing_scope(self, start: Unit) -> Iterator[Unit]:
        """`start`, and the macros and included files that run in its scope."""

        def callees(unit: Unit) -> list[Unit]:
            calls = self._calls_in(unit)
            return [callee for site, callee in calls if not runs_in_own_scope(site, callee)]

        return reachable([start], callees)


def sites_in(unit: Unit) -> list[Site]:
    """The commands of a file or a definition, without those of the definitions inside it."""
    return file_of(unit).sites_by_unit.get(unit, [])


class _ByCallee:
    """Some commands, by what they run."""

    def __init__(self, sites: list[Site], callees: Callable[[Site], Callees]) -> None:
        self.units: dict[Unit, list[Site]] = defaultdict(list)
        self.unknown_paths: PatternIndex[Site] = PatternIndex()
        self._by_folder: dict[Path, PatternIndex[Site]] = defaultdict(PatternIndex)
        for site in sites:
            for unit in callees(site).units:
                self.units[unit].append(site)
            for path in callees(site).unknown_paths:
                self.unknown_paths[caseless(path)].append(site)
                self._by_folder[site.file.path.parent][caseless(path)].append(site)
        self.has_too_many = sum(bool(callees(s).unknown_paths) for s in sites) > _MOST_GUESSES

    def fitting(self, file: Listfile) -> list[tuple[Pattern, list[Site]]]:
        """The commands whose unknown path fits. Of very many, those in the nearest folder."""
        key = key_of(file.path)
        if not self.has_too_many:
            return self.unknown_paths.matching(key)
        for folder in file.path.parents:
            if folder in self._by_folder and (found := self._by_folder[folder].matching(key)):
                return found
        return []


def _may_lead_to(site: Site, file: Listfile) -> bool:
    """A computed path does not lead back up to a directory around the command: that never ends."""
    if not file.is_directory:
        return True
    is_computed = bool(site.words and _ENDS_IN_REFERENCE.search(site.words[0]))
    return site.file is not file and not (is_computed and is_below(site.file, file))


def is_below(file: Listfile, directory: Listfile) -> bool:
    folder = directory.path.parts[:-1]
    return file.path.parts[: len(folder)] == folder
