"""The one object through which rules ask what a project's code means."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar, TypeVarTuple

from codemods.cst.nodes import Argument
from codemods.cst.templates import template_as_code
from codemods.language.policies import Version, introduced_in
from codemods.language.roles import Access, Role, Symbol
from codemods.model.analyses import Analyses
from codemods.model.callees import Callees
from codemods.model.calls import Call, ParsedArguments
from codemods.model.file_commands import RUNS_FILES
from codemods.model.file_roles import Roles
from codemods.model.flow import Stop, Trail
from codemods.model.guards import Guards
from codemods.model.options import Option, find_options
from codemods.model.order import Order, Region
from codemods.model.passed_names import PassedName
from codemods.model.patterns import Pattern
from codemods.model.policies import Policy, PolicySetting, PolicySettings
from codemods.model.policy_steps import SETTERS
from codemods.model.reaching import Writes
from codemods.model.runs import Run
from codemods.model.scopes import hides_scope
from codemods.model.scripts import Runners
from codemods.model.targets import Targets
from codemods.model.template_files import TemplateFiles
from codemods.model.unseen import Unseen, find_unseen
from codemods.model.use import Use, access_in_code
from codemods.model.values import Value
from codemods.project.file_search import FileSearch
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

# Most of a tree is sources and data, and none of those is CMake code.
_MAY_BE_CODE = re.compile(r"(?s).*(?<!\.[ch])(?<!\.cc)(?<!\.[ch]pp)(?<!\.[ch]xx)(?<!\.xml)")

_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")


class Model:
    """What a project's code means. An answer is certain, or says that it is not."""

    def __init__(
        self,
        project: Project,
        commands: Mapping[str, Mapping[str, str]] = MappingProxyType({}),
        search: FileSearch | None = None,
    ) -> None:
        self.project, self._commands = project, commands
        self._search = search or FileSearch(project)
        self._own: dict[object, object] = {}
        self._roles: dict[Listfile, Roles] = {}

    @cached_property
    def _analyses(self) -> Analyses:
        return Analyses(self.project, self._commands)

    @cached_property
    def whole(self) -> "Model":
        """This model; or if the project runs files from outside its tree, one that has those too.

        Finding out takes the value of every path. Until then, what such a file defines counts as
        a package's.
        """
        run: set[Unit] = set()
        for site in self.project.calls(*RUNS_FILES):
            run.update(self.callees(site).units)
        if all(isinstance(unit, Site) for unit in run.difference(self.project.all_files)):
            return self
        return Model(self.project.with_texts({}), self._commands, self._search).whole

    @cached_property
    def with_templates(self) -> "Model":
        """The `whole` model, in which the templates that state a CMake version are listfiles."""
        templates = {}
        for path, text in self.texts_with_versions.items():
            if code := template_as_code(text):
                templates[path] = code
        if not templates:
            return self.whole
        return Model(self.project.with_listfiles(templates), self._commands, self._search).whole

    @cached_property
    def texts_with_versions(self) -> dict[Path, str]:
        """The files besides listfiles that may be edited, and name a command that takes one."""
        words = [spelling for name in SETTERS for spelling in (name, name.upper())]
        self.expect(words)
        texts: dict[Path, str] = {}
        for word in words:
            texts |= self._search.texts(word, {}, _MAY_BE_CODE)
        return {path: texts[path] for path in sorted(self.project.editable(texts))}

    def analysis(self, build: Callable[["Model", *_Ts], _T], *arguments: *_Ts) -> _T:
        """`build(model, *arguments)`, computed once and shared by all rules."""
        if (key := (build, *arguments)) not in self._own:
            self._own[key] = build(self, *arguments)
        return self._own[key]  # type: ignore[return-value]

    def call(self, site: Site) -> Call | None:
        """None for a command whose signature is not known, such as the project's own."""
        calls = self._analyses.calls
        return calls.described(site) or calls.of(site)

    def role(self, site: Site, index: int) -> Role:
        """What an argument is to its command; an empty role if that is not known."""
        call = self.call(site)
        return call.roles[index] if call else Role()

    def may_hide(self, site: Site, keyword: str) -> bool:
        """Whether the project may give the command this keyword through a variable."""
        return self._analyses.reaching.effects.may_hide(site, keyword)

    def parsed_arguments(self, site: Site) -> ParsedArguments | None:
        """None unless the command is `cmake_parse_arguments()`."""
        return ParsedArguments.of(self._analyses.calls.of(site))

    def callees(self, site: Site) -> Callees:
        """The files and definitions that a command runs."""
        return self._analyses.graph.callees(site)

    def callers(self, unit: Unit) -> list[Site]:
        """The commands that may run a file, a function or a macro."""
        return self._analyses.graph.callers(unit)

    def known_callers(self, file: Listfile) -> list[Site]:
        """Those of `callers` that are known to give the file's name."""
        return self._analyses.graph.known_callers(file)

    def has_other_callers(self, unit: Unit) -> bool:
        """Whether something besides `callers` may run it."""
        return self._analyses.graph.has_other_callers(unit)

    def reachable(self, unit: Unit) -> set[Unit]:
        """The files and definitions that are known to be able to run while `unit` does."""
        return self._analyses.graph.reachable(unit)

    def may_run_other_code(self, unit: Unit) -> bool:
        """Whether code of the project may run while `unit` does that is not `reachable`."""
        return self._analyses.graph.may_run_other_code(unit)

    def hides_scope(self, site: Site) -> bool:
        """Whether a variable may bring `PARENT_SCOPE` or `CACHE` into a `set()`."""
        call, effects = self.call(site), self._analyses.reaching.effects
        return any(hides_scope(write, effects) for write in call.writes) if call else False

    def value(self, site: Site, argument: Argument | str, *, quickly: bool = False) -> Value:
        """`quickly` does not follow callers. Its answer is as true, but less precise."""
        analyses = self._analyses
        return (analyses.rough if quickly else analyses.evaluator).value(site, argument)

    def runs(self, site: Site, *arguments: Argument | str) -> list[Run]:
        """The calls and turns of loops in which a command runs, as far as `arguments` differ."""
        return self._analyses.runs.of(site, *arguments)

    def is_given_by_cmake(self, site: Site, name: str) -> bool:
        """Whether CMake itself makes the variable one path or one word."""
        if not self._analyses.cmake_variables.value(site, name):
            return False
        return not self.value(site, f"${{{name}}}").may_be_list

    def binder(self, site: Site, name: str) -> Site | None:
        """The loop or definition around the command that gives `name` a value of its own."""
        return self._analyses.calls.binder(site, name)

    def reaching(self, site: Site, name: str) -> Writes:
        """The writes whose value `${name}` may have at the command."""
        return self._analyses.reaching.writes(site, name)

    def sets(self, site: Site, name: str) -> bool:
        """Whether the command, or the code that it runs, is seen to set the variable."""
        return bool(self._analyses.reaching.writes_at(site, name))

    def readers(self, site: Site, name: str) -> list[Site]:
        """The commands that may read what this one leaves in the variable."""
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
        """Where an argument's value goes; None if the command consumes it.

        With `by_name`, the value is that of the variable which the argument names.
        """
        return self._analyses.flow(stops_at).follow(site, index, by_name)

    def flow_of_result(self, site: Site) -> Trail | None:
        """Where that goes which a command puts into its variables; None if it sets none."""
        return self._analyses.flow(None).follow_result(site)

    def runs_before(self, first: Site, second: Site) -> Order:
        """Whether `first` has run each time that `second` does."""
        return self._analyses.ordering.runs_before(first, second)

    def during(self, site: Site, unit: Unit) -> list[Site]:
        """The commands of `unit` during which `site` can run."""
        return self._analyses.ordering.during(site, unit)

    def regions_after(self, site: Site) -> list[Region]:
        """For the command and each statement around it, where a variable set after it is seen."""
        graph, ordering = self._analyses.graph, self._analyses.ordering
        return [Region(graph, ordering, point) for point in ordering.points_after(site)]

    def policy(self, site: Site, policy: str) -> Policy:
        """How a policy is set at the command, on a CMake that knows the policy."""
        return self._analyses.policies.state(site, policy)

    def policy_settings(
        self, site: Site, policy: str, oldest: Version = ()
    ) -> frozenset[PolicySetting]:
        """Each way in which a policy may be set at the command, on a CMake from `oldest` on."""
        return self.policy_settings_in_parts(site, policy, oldest).all

    def policy_settings_in_parts(self, site: Site, policy: str, oldest: Version) -> PolicySettings:
        return self._analyses.policies.settings(site, policy, oldest)

    def version_sources(self, site: Site, oldest: Version = ()) -> set[Site | Listfile]:
        """The sources of the policy version at the command, whatever single policies are set."""
        return {source for _, source in self.policy_settings(site, "", oldest) if source}

    def can_run(self, site: Site, oldest: Version) -> bool:
        """False for a command that a test of CMake's age keeps for versions before `oldest`."""
        return self._analyses.policies.can_run(site, oldest)

    def reads_changed_version(self, site: Site) -> bool:
        """Whether the command names a variable of CMake's version that the project sets."""
        return self._analyses.policies.reads_changed_version(site)

    @property
    def targets(self) -> Targets:
        return self._analyses.targets

    @property
    def guards(self) -> Guards:
        return self._analyses.guards

    def calls_under(self, policy: str, *names: str) -> list[Site]:
        """The commands of the files and templates to rewrite that the policy can apply to."""
        sites = [site for file in self.project.files for site in file.calls(*names)]
        sites += self._analyses.templates.calls(*names)
        return [site for site in sites if self.can_run(site, introduced_in(policy))]

    def roles(self, file: Listfile) -> Roles:
        return self._roles.setdefault(file, Roles(self._analyses, file))

    def runners(self, unit: Unit) -> Runners:
        """Whether a script may run the code, and whether the project may."""
        return self._analyses.scripts.runners(unit)

    def is_set_in_generated_script(self, name: str) -> bool:
        return access_in_code(name, self._analyses.scripts.generated_code) is not Access.READ

    @cached_property
    def options(self) -> list[Option]:
        analyses = self._analyses
        return find_options(self.project, analyses.graph, analyses.passed)

    @cached_property
    def unseen(self) -> list[Unseen]:
        analyses = self.whole._analyses
        return list(
            find_unseen(analyses.project, analyses.graph, analyses.templates, analyses.value)
        )

    @property
    def templates(self) -> TemplateFiles:
        return self._analyses.templates

    def expect(self, names: Collection[str]) -> None:
        """Have one search of the other files serve all the names that will be asked about."""
        self._search.expect(names)

    def other_files_with(self, name: str) -> Mapping[Path, str]:
        """The texts of the files besides listfiles that hold the name."""
        return self._search.texts(name, self._analyses.templates.texts)

    def spelled_uses(self, name: str, with_locals: bool = False) -> list[Use]:
        """Those of `uses` that spell the name in a listfile, which are quicker to find."""
        return list(dict.fromkeys(self.whole._analyses.spelled_uses.of(name, with_locals)))

    def uses(
        self, name: str, symbol: Symbol = Symbol.VARIABLE, *, with_locals: bool = False
    ) -> list[Use]:
        """Where a name is spelled, computed, handed on, or filled into a template."""
        analyses = self.whole._analyses
        if symbol is not Symbol.VARIABLE:
            return analyses.symbol_uses(symbol).of(name, self.other_files_with(name))
        return [
            *self.spelled_uses(name, with_locals),
            *analyses.computed_uses.of(name),
            *self.template_uses(name),
        ]

    def spelled_uses_of(self, name: str, symbol: Symbol) -> list[Use]:
        """As `spelled_uses`, for a target or a command."""
        return self.whole._analyses.symbol_uses(symbol).spelled(name)

    def template_uses(self, name: str) -> list[Use]:
        """Those of `uses` that fill the variable into a template, or run what is made from one."""
        analyses = self.whole._analyses
        files = analyses.project.files_with(name)
        texts = {f.path: f.text for f in files if analyses.templates.commands_naming(f.path)}
        in_templates = analyses.template_uses.of(name, {**self.other_files_with(name), **texts})
        return list(dict.fromkeys(in_templates))

    def computed_uses(self, name: str) -> list[Use]:
        """Those of `uses` that put a variable's name together."""
        return self.whole._analyses.computed_uses.of(name)

    def readers_of_any(self, name: str, *, quickly: bool = False) -> Iterator[Site]:
        """The commands that read a joined name of which too little is known for `uses`.

        `quickly` leaves out those to which other commands hand the joined name.
        """
        for use in self.whole._analyses.computed_uses.of_any_name(name, quickly):
            yield from use.places if Access.READ in use.access else ()

    def passed_along(self, trail: Trail) -> PassedName:
        """What becomes of a name that takes these steps."""
        return self._analyses.passed.summed(trail)

    def respelling_hazard(self, use: Use, old: str, new: str) -> str | None:
        """Why handing on another name at this use could change more than what it names."""
        if not use.passed:
            return None
        return next(self._analyses.passed.differences(use.passed, old, new), None)
