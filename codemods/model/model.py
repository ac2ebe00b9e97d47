"""The one object through which rules ask what a project's code means."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar

from codemods.cst.nodes import Argument
from codemods.language.roles import Role
from codemods.model.call_graph import RUNS_FILES, Callees, CallGraph
from codemods.model.calls import Call, Calls, ParsedArguments
from codemods.model.computed_uses import ComputedUses
from codemods.model.effects import Effects
from codemods.model.evaluation import Evaluator
from codemods.model.expansion import given_by_cmake
from codemods.model.flow import Flow, Stop, Trail
from codemods.model.installed import InstalledFiles
from codemods.model.options import Option, find_options
from codemods.model.order import Order, Ordering, Region
from codemods.model.passed_names import PassedNames, is_sentence
from codemods.model.patterns import Pattern
from codemods.model.policies import Policy, PolicyStates
from codemods.model.reaching import Reaching, Writes
from codemods.model.readers import Readers
from codemods.model.scripts import Runners, Scripts
from codemods.model.spelled_uses import SpelledUses
from codemods.model.template_files import TemplateFiles
from codemods.model.template_uses import TemplateUses
from codemods.model.timeline import Timelines
from codemods.model.unseen import Unseen, find_unseen
from codemods.model.use import Use
from codemods.model.values import Value
from codemods.project.discovery import Aside
from codemods.project.file_search import FileSearch
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_T = TypeVar("_T")
_FOREIGN = (Aside.VENDORED, Aside.SUBMODULE, Aside.OUTSIDE, Aside.OUTSIDE_LINK)
_SETS_SYSTEM = re.compile(r"set\s*\(\s*cmake_system_name\b")


class _Analyses:
    """Each analysis, made when it is first needed, and given those that it stands on."""

    def __init__(self, project: Project, commands: Mapping[str, Mapping[str, str]]) -> None:
        self.project = project
        self.calls = Calls(project, commands, self.value)
        # Paths and names decide what ran before a command, so they are worked out without asking.
        self.graph = CallGraph(project, self.calls, self.local_value)
        self.effects = Effects(self.calls, self.graph, self.local_value)
        self._timelines = Timelines(project, self.calls, self.effects)
        self.local_evaluator = self._evaluator(self._reaching(enters_callers=False), most_jumps=60)
        self.nearby = self._evaluator(self._reaching(enters_callers=False), most_jumps=4)
        self.reaching = self._reaching(enters_callers=True)
        self.evaluator = self._evaluator(self.reaching, most_jumps=24)
        self.readers = Readers(project, self.calls, self.graph, self.reaching)
        self.ordering = Ordering(self.graph)
        self._flows: dict[Stop | None, Flow] = {}
        self._policies: dict[str, PolicyStates] = {}

    def _reaching(self, *, enters_callers: bool) -> Reaching:
        return Reaching(
            self.project, self.calls, self.graph, self._timelines, enters_callers=enters_callers
        )

    def _evaluator(self, reaching: Reaching, most_jumps: int) -> Evaluator:
        return Evaluator(self.project, self.calls, self.graph, reaching, most_jumps)

    def value(self, site: Site, argument: Argument | str) -> Value:
        return self.evaluator.value(site, argument)

    def local_value(self, site: Site, argument: Argument | str) -> Value:
        return self.local_evaluator.value(site, argument)

    def flow(self, stops_at: Stop | None) -> Flow:
        if stops_at not in self._flows:
            self._flows[stops_at] = Flow(
                self.project, self.calls, self.readers, self.local_value, stops_at
            )
        return self._flows[stops_at]

    def policy(self, policy: str) -> PolicyStates:
        if policy not in self._policies:
            self._policies[policy] = PolicyStates(
                self.project, self.graph, self.local_value, policy
            )
        return self._policies[policy]

    @cached_property
    def installed(self) -> InstalledFiles:
        return InstalledFiles(self.project, self.local_value)

    @cached_property
    def scripts(self) -> Scripts:
        return Scripts(self.project, self.graph, self.local_value)

    @cached_property
    def templates(self) -> TemplateFiles:
        return TemplateFiles(self.project, self.local_value)

    @cached_property
    def passed(self) -> PassedNames:
        flow = self.flow(is_sentence)
        return PassedNames(
            self.project, self.calls, flow, lambda: self.templates, self.policy("CMP0054")
        )

    @cached_property
    def spelled_uses(self) -> SpelledUses:
        return SpelledUses(self.project, self.calls, self.graph, self.reaching, self.passed)

    @cached_property
    def computed_uses(self) -> ComputedUses:
        return ComputedUses(
            self.project,
            self.calls,
            self.effects,
            self.local_evaluator,
            self.nearby.value,
            self.passed,
        )

    @cached_property
    def template_uses(self) -> TemplateUses:
        return TemplateUses(self.project, self.templates)


class Roles:
    """What a listfile is to its project. Each answer is worked out when it is asked for."""

    def __init__(self, analyses: _Analyses, file: Listfile) -> None:
        self._analyses, self._file = analyses, file

    @property
    def is_template(self) -> bool:
        return not self._file.is_directory and self._analyses.templates.is_template(self._file.path)

    @property
    def is_script(self) -> bool:
        return self._file in self._analyses.scripts

    @property
    def is_installed(self) -> bool:
        return not self._file.is_directory and self._file in self._analyses.installed

    @property
    def is_toolchain(self) -> bool:
        file = self._file
        is_named = "toolchain" in file.path.name.lower()
        return not file.is_directory and (is_named or bool(_SETS_SYSTEM.search(file.lowered)))

    @property
    def is_vendored(self) -> bool:
        return self._file.aside in _FOREIGN


class Model:
    """What a project's code means. An answer is certain, or says that it is not."""

    def __init__(
        self, project: Project, commands: Mapping[str, Mapping[str, str]] = MappingProxyType({})
    ) -> None:
        self.project, self._commands = project, commands
        self._analyses = _Analyses(project, commands)
        self._search = FileSearch(project)
        self._own: dict[object, object] = {}
        self._followed: set[tuple[str, ...]] = set()

    def _whole(self, commands: tuple[str, ...] = RUNS_FILES) -> _Analyses:
        """For an answer about the whole project, once the files that `commands` run are read."""
        while commands not in self._followed:
            for site in self.project.calls(*commands):
                self._analyses.graph.callees(site)
            if self.project.take_in_added():
                self._analyses = _Analyses(self.project, self._commands)
            else:
                self._followed.add(commands)
        return self._analyses

    def analysis(self, build: Callable[["Model"], _T]) -> _T:
        """`build(model)`, computed once and shared by all rules."""
        if build not in self._own:
            self._own[build] = build(self)
        return self._own[build]  # type: ignore[return-value]

    def call(self, site: Site) -> Call | None:
        calls = self._analyses.calls
        return calls.described(site) or calls.of(site)

    def role(self, site: Site, index: int) -> Role:
        call = self.call(site)
        return call.roles[index] if call else Role()

    def parsed_arguments(self, site: Site) -> ParsedArguments | None:
        return ParsedArguments.of(self._analyses.calls.of(site))

    def callees(self, site: Site) -> Callees:
        return self._analyses.graph.callees(site)

    def callers(self, unit: Unit) -> list[Site]:
        return self._analyses.graph.callers(unit)

    def value(self, site: Site, argument: Argument | str, *, quickly: bool = False) -> Value:
        analyses = self._analyses
        return (analyses.nearby if quickly else analyses.evaluator).value(site, argument)

    def is_given_by_cmake(self, site: Site, name: str) -> bool:
        return given_by_cmake(self.project, site, name) is not None

    def binder(self, site: Site, name: str) -> Site | None:
        return self._analyses.reaching.binder(site, name)

    def reaching(self, site: Site, name: str) -> Writes:
        return self._analyses.reaching.writes(site, name)

    def readers(self, site: Site, name: str) -> list[Site]:
        analyses = self._analyses
        reads = (
            read
            for write in analyses.reaching.writes_at(site, name)
            for read in analyses.readers.of(write, Pattern.of(name))
        )
        return list(dict.fromkeys(read.site for read in reads))

    def flow(
        self, site: Site, index: int, *, by_name: bool = False, stops_at: Stop | None = None
    ) -> Trail | None:
        return self._analyses.flow(stops_at).follow(site, index, by_name)

    def runs_before(self, first: Site, second: Site) -> Order:
        return self._analyses.ordering.runs_before(first, second)

    def during(self, site: Site, unit: Unit) -> list[Site]:
        return self._analyses.ordering.during(site, unit)

    def regions_after(self, site: Site) -> list[Region]:
        graph, ordering = self._analyses.graph, self._analyses.ordering
        return [Region(graph, ordering, point) for point in ordering.points_after(site)]

    def policy(self, site: Site, policy: str) -> Policy:
        return self._analyses.policy(policy).at(site)

    def roles(self, file: Listfile) -> Roles:
        return Roles(self._analyses, file)

    def runners(self, unit: Unit) -> Runners:
        return self._analyses.scripts.runners(unit)

    @cached_property
    def options(self) -> list[Option]:
        # A wrapper may come from a module outside the tree.
        analyses = self._whole(("include",))
        return find_options(self.project, analyses.graph, analyses.passed)

    @cached_property
    def unseen(self) -> list[Unseen]:
        analyses = self._whole()
        return list(find_unseen(self.project, analyses.graph, analyses.templates))

    def expect(self, names: Collection[str], jobs: int = 1) -> None:
        self._search.start(names, jobs)

    def other_files_with(self, name: str) -> Mapping[Path, str]:
        return self._search.texts(name, self._whole().templates.texts)

    def spelled_uses(self, name: str) -> list[Use]:
        return list(dict.fromkeys(self._whole().spelled_uses.of(name)))

    def uses(self, name: str) -> list[Use]:
        analyses = self._whole()
        found = [*self.spelled_uses(name), *analyses.computed_uses.of(name)]
        files = self.project.files_with(name)
        texts = {f.path: f.text for f in files if analyses.templates.commands_naming(f.path)}
        in_templates = analyses.template_uses.of(name, {**self.other_files_with(name), **texts})
        return [*found, *dict.fromkeys(in_templates)]

    def respelling_hazard(self, use: Use, old: str, new: str) -> str | None:
        if not use.passed:
            return None
        return next(self._analyses.passed.differences(use.passed, old, new), None)
