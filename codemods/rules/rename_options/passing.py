"""What becomes of a variable's name that is handed on as a value: `show(WITH_X)`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from codemods.cst.nodes import Unquoted
from codemods.language.variables import (
    BUILT_IN_COMMANDS,
    CONDITIONS,
    HOLDS_A_CONDITION,
    OPTION_COMMANDS,
    Access,
)
from codemods.project.flow import VALUE, Flow, Step, Trail
from codemods.project.project import Project
from codemods.project.scoping import Scoping
from codemods.project.sites import Site
from codemods.project.values import fits
from codemods.rules.rename_options.template_files import TemplateFiles

_COMPARES_TEXT = re.compile(r"MATCHES|IN_LIST|STR\w+")


class Passage(NamedTuple):
    """Where a name goes. None of this depends on which name it is."""

    access: Access
    """What is done with the variable of that name."""
    places: tuple[Site, ...]
    derived: tuple[tuple[str, Site], ...]
    """Other variables' names that are made from it, as patterns around `VALUE`."""
    compared: tuple[Site, ...]
    is_printed: bool
    spent: Site | None
    """A command in which the name's text may count."""
    is_lost: bool
    stays_in_call: bool


class _NameFlow(Flow):
    through_properties = True

    def stops_at(self, site: Site, index: int) -> bool:
        return _is_sentence(site, index)


def _is_sentence(site: Site, index: int) -> bool:
    """Text for people, which the project's own command shows or logs."""
    is_handed_on = site.name not in BUILT_IN_COMMANDS
    return is_handed_on and bool(re.match(r"\s*[A-Z][a-z]+:? ", site.words[index]))


class Passages:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.flow, self.scoping = _NameFlow(project), project.analysis(Scoping)
        self._known: dict[object, Passage] = {}
        self._longer_words: dict[str, set[str]] = {}

    def of(self, site: Site, index: int) -> Passage | None:
        """None if the command itself consumes the argument."""
        if not (route := self.flow.route(site, index)):
            return None
        if route not in self._known:
            trail = self.flow.follow(site, index)
            assert trail
            self._known[route] = self._summed(trail)
        return self._known[route]

    def _summed(self, trail: Trail) -> Passage:
        access = Access(0)
        places, derived, compared = [], [], []
        printed, spent = False, self._filled_in(trail)
        for step in trail.steps:
            site, how = step.site, self._as_name(step)
            if step.reference and "cmakedefine" in site.words[step.argument]:
                access, spent = access | Access.READ, site
                places.append(site)
            elif how and step.shape in (VALUE, None):
                in_function = site.definition is not None and site.definition.name == "function"
                if in_function and Access.PARENT in how:
                    how &= ~Access.PARENT
                access |= how
                places.append(site)
                spent = spent or (site if step.shape is None else None)
            elif how and step.shape:
                derived.append((step.shape, site))
            elif step.passes_on:
                continue
            elif site.name in CONDITIONS or site.words[:1] in (["FIND"], ["REMOVE_ITEM"]):
                compared.append(site)
            elif self._only_describes(step):
                printed = printed or _is_output(site)
            elif site.words[:1] != ["LENGTH"] and step.reference:
                spent = spent or site
        return Passage(
            access,
            tuple(dict.fromkeys(places)),
            tuple(dict.fromkeys(derived)),
            tuple(dict.fromkeys(compared)),
            printed,
            spent,
            trail.lost,
            all(site.definition for site in places),
        )

    def _filled_in(self, trail: Trail) -> Site | None:
        """A command that puts the name into a variable which a template reads."""
        for site, variable in trail.variables:
            if variable in self.project.analysis(TemplateFiles).placeholders:
                is_parameter = site.name in ("function", "macro", "foreach")
                if not is_parameter or "configure" in site.statement.code.lower():
                    return site
        return None

    def _as_name(self, step: Step) -> Access | None:
        site, index = step.site, step.argument
        if step.outer:
            return {"": Access.READ, "CACHE": Access.CACHE}.get(step.outer.namespace)
        if not step.reference or site.words[index].startswith("ENV{"):
            return None
        if HOLDS_A_CONDITION.get(site.name) == index:
            return Access.READ
        access = self.scoping.named(site).get(index)
        return None if access is Access.LOCAL or is_quoted_operand(site, index) else access

    @staticmethod
    def _only_describes(step: Step) -> bool:
        site, index = step.site, step.argument
        if site.name == "set":
            return "CACHE" in site.words[:index]
        # As a default, one name is as false as another.
        is_help = site.name in OPTION_COMMANDS and index in (1, 2)
        return is_help or _is_sentence(site, index) or site.name in ("message", "add_feature_info")

    def objections(self, passage: Passage, old: str, new: str) -> Iterator[str]:
        """Why handing on `new` in place of `old` could change more than the variable."""
        project = self.project
        if site := passage.spent:
            yield f"{site.command.name}() at {project.place(site)} uses the name's text"
        if passage.is_lost:
            yield "the name is handed on where it cannot be followed"
        for shape, site in passage.derived:
            pattern = shape.replace(VALUE, old)
            if self._is_spelled_out(pattern, old):
                yield f"{project.place(site)} makes another variable's name from it"
        for site in passage.compared:
            if _tells_apart(site, old, new):
                yield f"{project.place(site)} compares the name's text"

    def _is_spelled_out(self, pattern: str, old: str) -> bool:
        if old not in self._longer_words:
            in_templates = self.project.analysis(TemplateFiles).placeholders
            words = {*self.project.words_around(old), *(w for w in in_templates if old in w)}
            self._longer_words[old] = words - {old}
        return any(fits(pattern, word) for word in self._longer_words[old])


def _is_output(site: Site) -> bool:
    """A program may read what a run prints. A warning is better off with the new name."""
    return site.name == "message" and not re.search("WARNING|ERROR|DEPRECATION", site.words[0])


def _tells_apart(site: Site, old: str, new: str) -> bool:
    words = site.words
    if site.name not in CONDITIONS or "IN_LIST" in words:
        return True
    for word, operand in pairwise(words):
        if word == "MATCHES":
            try:
                if "${" in operand or bool(re.search(operand, old)) != bool(
                    re.search(operand, new)
                ):
                    return True
            except re.error:
                return True
    return old in words and any(map(_COMPARES_TEXT.fullmatch, words))


def is_quoted_operand(site: Site, index: int) -> bool:
    """Whether quotes keep a condition from looking the argument up as a variable."""
    if site.name not in CONDITIONS or isinstance(site.arguments[index], Unquoted):
        return False
    return site.words[index - 1] not in ("DEFINED", "IN_LIST")


def reads_quoted_names(project: Project, site: Site) -> bool:
    """Before policy CMP0054, a condition looks up a quoted argument too."""
    return (project.minimum_version(site.file) or (3, 1)) < (3, 1)


def is_unknown_command(project: Project, site: Site) -> bool:
    return site.name not in BUILT_IN_COMMANDS and not project.definitions(site.name)
