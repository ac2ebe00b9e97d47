"""What becomes of a variable's name that is handed on as a value: `show(WITH_X)`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Unquoted
from codemods.language.conditions import Meaning
from codemods.language.roles import Access, Kind
from codemods.language.signatures import is_built_in
from codemods.language.variables import NAME_LISTS
from codemods.model.calls import (
    Calls,
    Evaluate,
    ParsedArguments,
    has_unclear_parameters,
    operand_at,
)
from codemods.model.effects import Effects
from codemods.model.flow import Flow, Shape, Step, Trail
from codemods.model.patterns import Pattern
from codemods.model.policies import Policies
from codemods.model.template_files import TemplateFiles
from codemods.project.listfile import Site
from codemods.project.project import Project

_BY_POSITION = frozenset(
    "LENGTH GET SUBLIST INSERT REVERSE REMOVE_AT REMOVE_DUPLICATES POP_BACK POP_FRONT".split()
)
"""The operations of `list()` that do not look at an item's text."""


class PassedName(NamedTuple):
    """Where a name goes. None of this depends on which name it is."""

    access: Access
    """What is done with the variable of that name."""
    places: tuple[Site, ...]
    unknown_commands: tuple[Site, ...]
    """Commands that get the name, and of which nothing is known."""
    is_tested_as_word: bool
    """Whether a text around the name is taken apart, so that one of its words can be a name."""
    derived: tuple[tuple[Shape, Site], ...]
    """Other variables' names that are made from it."""
    compared: tuple[Step, ...]
    consumers: tuple[Site, ...]
    """The commands in which the name's text may count."""
    is_complete: bool
    variables: tuple[tuple[Site, Pattern], ...]

    @property
    def stays_in_call(self) -> bool:
        return all(site.definition for site in self.places)


def is_sentence(site: Site, index: int) -> bool:
    """Text for people, which the project's own command shows or logs."""
    return not is_built_in(site.name) and bool(re.match(r"\s*[A-Z][a-z]+:? ", site.words[index]))


class PassedNames:
    def __init__(
        self,
        project: Project,
        calls: Calls,
        flow: Flow,
        templates: Callable[[], TemplateFiles],
        policies: Policies,
        evaluate: Evaluate,
        effects: Effects,
    ) -> None:
        self._project, self._calls, self._flow = project, calls, flow
        self._templates, self._policies = templates, policies
        self._evaluate, self._effects = evaluate, effects
        self._by_trail: dict[int, PassedName] = {}

    def of(self, site: Site, index: int) -> PassedName | None:
        """None if the command itself consumes the argument."""
        return self._remembered(self._flow.follow(site, index))

    def of_result(self, site: Site) -> PassedName | None:
        """For a name that the command puts into a variable."""
        return self._remembered(self._flow.follow_result(site))

    def _remembered(self, trail: Trail | None) -> PassedName | None:
        if not trail:
            return None
        if id(trail) not in self._by_trail:
            self._by_trail[id(trail)] = self.summed(trail)
        return self._by_trail[id(trail)]

    def summed(self, trail: Trail) -> PassedName:
        places = [site for site, name in trail.variables if name.literal in NAME_LISTS]
        access = Access.READ if places else Access.NONE
        unknown, derived, compared = [], [], []
        is_word = False
        consumers: list[Site] = []
        for step in trail.steps:
            site, role = step.site, self._calls.role(step.site, step.argument)
            how = self._as_name(step)
            if step.reference and _is_for_a_template(step):
                access |= Access.READ
                consumers.insert(0, site)
                places += self.places_filling(site)
            elif how and step.shape is None and _is_part_of_a_name(step, role.kind):
                consumers.append(site)
            elif how and (not step.shape or step.shape.is_bare or role.kind is Kind.CONDITION_TEXT):
                if site.definition and site.definition.name == "function":
                    how &= ~Access.PARENT
                access |= how
                places.append(site)
                is_word |= step.shape is None or role.kind is Kind.CONDITION_TEXT
                if step.shape is None:
                    consumers.append(site)
            elif how and step.shape:
                derived.append((step.shape, site))
            elif step.passes_on:
                # A parent project may take a flag such as `-DNAME` from the cache.
                if "CACHE" in site.words and step.shape and step.shape.before.start[:1] == "-":
                    consumers.append(site)
            elif role.kind is Kind.CONDITION:
                compared.append(step)
            elif role.kind in (Kind.MESSAGE, Kind.HELP) or is_sentence(site, step.argument):
                continue
            elif not self._ignores_text(step):
                consumers.append(site)
                if step.shape == Shape() and self.may_take_any_name(site):
                    unknown.append(site)
        return PassedName(
            access,
            tuple(dict.fromkeys(places)),
            tuple(dict.fromkeys(unknown)),
            is_word,
            tuple(dict.fromkeys(derived)),
            tuple(compared),
            tuple(dict.fromkeys(consumers)),
            trail.is_complete or any(name.literal in NAME_LISTS for _, name in trail.variables),
            trail.variables,
        )

    def places_filling(self, site: Site) -> list[Site]:
        """Where the variables are read that a command's text has placeholders for."""
        return self._templates().commands_filling_text_of(site) or [site]

    def may_take_any_name(self, site: Site) -> bool:
        """Whether it is not known which of the command's words are names."""
        if site.name in ("function", "macro"):
            return has_unclear_parameters(site)
        call = self._calls.of(site)
        return self._effects.may_set_any_word(call) if call else self._calls.is_unknown(site)

    def _filled_in(self, passed: PassedName) -> Site | None:
        """A command that puts the name into a variable which a template reads."""
        for site, variable in passed.variables:
            if variable.literal in self._templates().placeholders:
                is_parameter = site.name in ("function", "macro", "foreach")
                if not is_parameter or "configure" in site.statement.code.lower():
                    return site
        return None

    def _as_name(self, step: Step) -> Access:
        if step.outer:
            return {"": Access.READ, "CACHE": Access.CACHE}.get(step.outer.namespace, Access.NONE)
        return self.access_at(step.site, step.argument) if step.reference else Access.NONE

    def access_at(self, site: Site, index: int) -> Access:
        """What the command does with the variable that an argument's text names."""
        role = self._calls.role(site, index)
        if role.kind is Kind.CONDITION_TEXT:
            return Access.READ
        if site.words[index].startswith("ENV{") or role.access is Access.LOCAL:
            return Access.NONE
        if self.is_quoted_operand(site, index) and not self._policies.may_be_old(site, "CMP0054"):
            return Access.NONE
        return role.access

    def is_quoted_operand(self, site: Site, index: int) -> bool:
        """Whether it is up to CMP0054 if a condition looks the argument up as a variable."""
        if isinstance(site.arguments[index], Unquoted):
            return False
        if operand := operand_at(site, index):
            return operand.meaning is not Meaning.VARIABLE
        return self._calls.role(site, index).kind is Kind.CONDITION

    def _ignores_text(self, step: Step) -> bool:
        site = step.site
        if site.name == "list" and not step.reference:
            return site.words[0] in _BY_POSITION
        # As an option's default, one name is as false as another.
        return step.argument == 2 and Access.OPTION in self._calls.role(site, 0).access

    def parser_of(self, passed: PassedName, keyword: str) -> Site | None:
        """A `cmake_parse_arguments()` on the name's way that takes this word for a keyword."""
        for site, _ in passed.variables:
            if site.name == "cmake_parse_arguments" and keyword in self._keywords_of(site):
                return site
        return None

    @cached_method
    def _keywords_of(self, parser: Site) -> set[str]:
        lists = (ParsedArguments.of(self._calls.of(parser)) or ())[1:4]
        return {word for each in lists for word in self._evaluate(parser, each).words}

    def differences(self, passed: PassedName, old: str, new: str) -> Iterator[str]:
        """Why handing on `new` in place of `old` could change more than the variable."""
        place = self._project.place
        if site := self._filled_in(passed) or next(iter(passed.consumers), None):
            yield f"{site.command.name}() at {place(site)} uses the name's text"
        for name in (old, new):
            if site := self.parser_of(passed, name):
                yield f"{name} is a keyword at {place(site)}"
        if not passed.is_complete:
            yield "the name is handed on where it cannot be followed"
        for shape, site in passed.derived:
            if any(map(shape.around(old).fits, self._words_around(old))):
                yield f"{place(site)} makes another variable's name from it"
        for step in passed.compared:
            if _may_tell_apart(step, old, new):
                yield f"{place(step.site)} compares the name's text"

    @cached_method
    def _words_around(self, name: str) -> set[str]:
        in_templates = (word for word in self._templates().placeholders if name in word)
        return {*self._project.words_around(name), *in_templates} - {name}


def _is_for_a_template(step: Step) -> bool:
    word = step.site.words[step.argument]
    return "cmakedefine" in word or bool(re.search(r"@\$\{\w+\}@", word))


def _is_part_of_a_name(step: Step, kind: Kind) -> bool:
    """As in `${edited}_LIBRARY`, which is a computed name of its own."""
    name = step.outer.name if step.outer else step.site.words[step.argument]
    return kind is not Kind.CONDITION_TEXT and bool(
        re.fullmatch(r"\w+\$\{\w+\}\w*|\$\{\w+\}\w+", name)
    )


def _may_tell_apart(step: Step, old: str, new: str) -> bool:
    operand = operand_at(step.site, step.argument)
    if not operand:
        return True
    argument, _, operator, other, is_left = operand
    if not other:
        # Alone, a variable that holds one name is as true as one that holds another.
        return bool(step.reference) and isinstance(argument, Unquoted)
    if other.value == "":
        return False
    texts = [step.shape.around(name).literal if step.shape else None for name in (old, new)]
    if None in texts or "{" in other.value or operator not in ("MATCHES", "STREQUAL"):
        return True
    if operator == "STREQUAL":
        # A word without quotes may be a variable that holds the name.
        return other.value in texts or isinstance(other, Unquoted)
    try:
        return not is_left or len({bool(re.search(other.value, text or "")) for text in texts}) > 1
    except re.error:
        return True
