"""Puts the analyses together."""

from collections.abc import Mapping
from functools import cached_property

from codemods.caching import cached_method
from codemods.cst.nodes import Argument
from codemods.language.references import Reference
from codemods.language.roles import Symbol
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Evaluate
from codemods.model.cmake_variables import CMakeVariables
from codemods.model.computed_uses import ComputedUses
from codemods.model.effects import Effects
from codemods.model.evaluation import Evaluator
from codemods.model.expansion import Reads, expand
from codemods.model.file_commands import FileCommands
from codemods.model.flow import Flow, Stop
from codemods.model.guards import Guards
from codemods.model.installed import InstalledFiles
from codemods.model.name_sources import NameSources
from codemods.model.order import Ordering
from codemods.model.origins import Origins
from codemods.model.passed_names import PassedNames, is_sentence
from codemods.model.policies import Policies
from codemods.model.reaching import Reaching
from codemods.model.readers import Readers
from codemods.model.runs import Runs
from codemods.model.scripts import Scripts
from codemods.model.spelled_uses import SpelledUses
from codemods.model.symbol_uses import SymbolUses, ends_the_way
from codemods.model.targets import Targets
from codemods.model.template_files import TemplateFiles
from codemods.model.template_uses import TemplateUses
from codemods.model.values import ANY, Value
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Site
from codemods.project.project import Project


class Analyses:
    """Each analysis, made once, and given those that it stands on.

    Values depend on what a command runs and sets, and that depends on the values of paths and
    names. So a first pass takes each path and name as it is spelled, with a hole for each
    variable. Its rough values are the paths and names of the second. Nothing depends on itself.
    """

    def __init__(self, project: Project, commands: Mapping[str, Mapping[str, str]]) -> None:
        self.project = project
        self.calls = Calls(project, commands, self.value)
        self.file_commands = FileCommands(project)
        self.cmake_variables = CMakeVariables(project, self.file_commands)
        self.index = WriteIndex(project, self.calls)

        graph, self._rough_reaching = self._make_pass(self._as_spelled, is_rough=True)
        self.rough = Evaluator(self.calls, graph, Reads(project, self._rough_reaching), jumps=1)
        self.graph, self.reaching = self._make_pass(self.rough.value)
        self.evaluator = Evaluator(self.calls, self.graph, Reads(project, self.reaching), jumps=2)

        self.readers = Readers(project, self.calls, self.graph, self.reaching)
        self.ordering = Ordering(self.graph, self.reaching.effects)
        self.policies = Policies(project, self.calls, self.graph, self.index, self.value)

    def _make_pass(
        self, evaluate: Evaluate, *, is_rough: bool = False
    ) -> tuple[CallGraph, Reaching]:
        graph = CallGraph(
            self.project, self.calls, self.file_commands, evaluate, opens_files=not is_rough
        )
        effects = Effects(self.calls, graph, self.index, evaluate)
        reaching = Reaching(
            self.project,
            self.calls,
            graph,
            effects,
            self.index,
            self.cmake_variables,
            is_rough=is_rough,
        )
        return graph, reaching

    def _as_spelled(self, site: Site, argument: Argument | str) -> Value:
        def value_of(reference: Reference) -> Value:
            value = self.cmake_variables.value(site, reference.name)
            if not value or reference.namespace or self.index.spelled(reference.name):
                return ANY
            return value

        return expand(argument, value_of)

    def value(self, site: Site, argument: Argument | str) -> Value:
        return self.evaluator.value(site, argument)

    @cached_method
    def flow(self, stops_at: Stop | None) -> Flow:
        return Flow(self.project, self.calls, self.readers, self.rough.value, stops_at)

    @cached_method
    def symbol_uses(self, symbol: Symbol) -> SymbolUses:
        return SymbolUses(
            symbol,
            self.project,
            self.runs,
            self.rough,
            self.flow(ends_the_way),
            self.passed,
            self.templates,
            self.origins,
        )

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.calls, self.graph, self.reaching, self.evaluator)

    @cached_property
    def targets(self) -> Targets:
        return Targets(self.project, self.runs)

    @cached_property
    def guards(self) -> Guards:
        return Guards(self.graph)

    @cached_property
    def installed(self) -> InstalledFiles:
        return InstalledFiles(self.project, self.rough.value)

    @cached_property
    def scripts(self) -> Scripts:
        return Scripts(self.project, self.graph, self.rough.value, lambda: self.templates)

    @cached_property
    def templates(self) -> TemplateFiles:
        return TemplateFiles(self.project, self.rough.value)

    @cached_property
    def passed(self) -> PassedNames:
        readers = Readers(self.project, self.calls, self.graph, self._rough_reaching)
        flow = Flow(self.project, self.calls, readers, self.rough.value, is_sentence)
        return PassedNames(
            self.project,
            self.calls,
            flow,
            lambda: self.templates,
            self.policies,
            self.rough.value,
            self.reaching.effects,
        )

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.project, self.calls, self._rough_reaching, self.rough.value)

    @cached_property
    def spelled_uses(self) -> SpelledUses:
        return SpelledUses(self.project, self.calls, self.graph, self.passed)

    @cached_property
    def computed_uses(self) -> ComputedUses:
        project, calls, effects = self.project, self.calls, self._rough_reaching.effects
        sources = NameSources(
            project, calls, self._rough_reaching.matches, self.index, effects, self.rough.value
        )
        return ComputedUses(
            project, calls, self.rough, sources, self.origins, self.passed, self.value
        )

    @cached_property
    def template_uses(self) -> TemplateUses:
        return TemplateUses(
            self.project, self.templates, self.flow(None), self.policies, self.rough.value
        )
