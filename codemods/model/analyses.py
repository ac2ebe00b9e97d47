"""Puts the analyses together."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from codemods.cst.nodes import Argument
from codemods.language.policies import Version
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls
from codemods.model.effects import Effects
from codemods.model.evaluation import Evaluator
from codemods.model.flow import Flow, Stop
from codemods.model.order import Ordering
from codemods.model.passed_names import PassedNames, is_sentence
from codemods.model.policies import PolicyStates
from codemods.model.reaching import Reaching
from codemods.model.readers import Readers
from codemods.model.template_files import TemplateFiles
from codemods.model.template_uses import TemplateUses
from codemods.model.timeline import Timelines
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.project.project import Project

if TYPE_CHECKING:
    # A `check` of a few files seldom needs these, and its time is mostly imports.
    from codemods.model.computed_uses import ComputedUses
    from codemods.model.installed import InstalledFiles
    from codemods.model.scripts import Scripts
    from codemods.model.spelled_uses import SpelledUses


class Analyses:
    """Each analysis, made when it is first needed, and given those that it stands on."""

    def __init__(self, project: Project, commands: Mapping[str, Mapping[str, str]]) -> None:
        self.project = project
        self.calls = Calls(project, commands, self.value)
        # Paths and names decide who calls whom, so they are worked out without following callers.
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
        self._policies: dict[tuple[str, Version], PolicyStates] = {}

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

    def policy(self, policy: str, oldest: Version = ()) -> PolicyStates:
        if (policy, oldest) not in self._policies:
            self._policies[policy, oldest] = PolicyStates(
                self.project, self.graph, self.local_value, policy, oldest
            )
        return self._policies[policy, oldest]

    @cached_property
    def installed(self) -> "InstalledFiles":
        from codemods.model.installed import InstalledFiles

        return InstalledFiles(self.project, self.local_value)

    @cached_property
    def scripts(self) -> "Scripts":
        from codemods.model.scripts import Scripts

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
    def spelled_uses(self) -> "SpelledUses":
        from codemods.model.spelled_uses import SpelledUses

        return SpelledUses(self.project, self.calls, self.graph, self.reaching, self.passed)

    @cached_property
    def computed_uses(self) -> "ComputedUses":
        from codemods.model.computed_uses import ComputedUses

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
