"""Finds the code that may put a variable's name together, backwards from where one is taken.

It goes by the text and computes hardly a value, so it is quick and finds too much. Most of what a
project computes never becomes a name, and need not be worked out.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Bracket, Unquoted, last_command
from codemods.language import signatures
from codemods.language.conditions import Meaning
from codemods.language.references import all_references
from codemods.language.roles import Access, Kind, Result
from codemods.language.variables import NAME_LISTS
from codemods.model.call_graph import sites_in
from codemods.model.callees import RUNS_CODE
from codemods.model.calls import Call, Calls, Evaluate, ParsedArguments, operand_at
from codemods.model.effects import Effects
from codemods.model.matches import MATCH_VARIABLE, Matches
from codemods.model.origins import (
    SETS_PROPERTIES,
    arguments_for,
    property_setters,
    spelled_names,
)
from codemods.model.patterns import Pattern
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Site, Unit
from codemods.project.project import Project

_NESTED_REFERENCE = re.compile(r"[{@][\w.+-]*\$")
_COMPUTED_PLACEHOLDER = re.compile(
    r"@((?:\w*\$\{\w+\})+\w*)@|cmakedefine(?:01)?[ \t]+((?:\w*\$\{\w+\})+\w*)"
)
# These take one name, and spell it.
_FIRST_IS_SPELLED = re.compile(r"(?:(?i:set)\s*\(|(?i:list)\s*\(\s*(?:APPEND|REMOVE_ITEM))\s*\w+\s")
_SWITCH_VALUES = ("ON", "OFF", "TRUE", "FALSE", "YES", "NO", "AUTO")
_ALSO_COPY = (*SETS_PROPERTIES, "cmake_parse_arguments", "string", "list")


class Spelling(NamedTuple):
    """A text with references that is a variable's name, or may come to be one."""

    site: Site
    argument: int
    text: str
    access: Access | None
    """For the name in a reference. Otherwise it is up to the command."""
    is_placeholder: bool = False
    """Whether the variable is read only when the text is filled in as a template."""


class _Variable(NamedTuple):
    name: str
    owner: Site | None = None
    """The loop or definition that gives it a value of its own."""
    unit: Unit | None = None
    """The file or definition that is sure to have set it anew."""


class NameSources:
    def __init__(
        self,
        project: Project,
        calls: Calls,
        matches: Matches,
        index: WriteIndex,
        effects: Effects,
        evaluate: Evaluate,
    ) -> None:
        self._matches, self._evaluate = matches, evaluate
        self._project, self._calls, self._index, self._effects = project, calls, index, effects
        self.spellings: dict[Spelling, None] = {}
        self.commands: dict[Call, None] = {}
        """Those whose result may become a name."""
        self._variables = [_Variable(name) for name in NAME_LISTS]
        self._seen = set(self._variables)
        for file in project.all_files:
            for site in file.sites:
                if "{" in site.command.text and site.name not in ("else", "endif", "endwhile"):
                    self._add_names_in(site)
        for variable in self._variables:
            if not variable.owner:
                self._add_writes_of(variable)
            elif variable.owner.name == "foreach":
                self._add_command(variable.owner)
                self._add_later_writes(variable.owner.unit, variable.name)
            else:
                self._add_arguments_for(variable.owner, variable.name)
                self._add_later_writes(variable.owner, variable.name)

    def _add_names_in(self, site: Site) -> None:
        text = site.command.text
        if _NESTED_REFERENCE.search(text) or "cmakedefine" in text:
            self._add_nested_names(site)
        takes_names = signatures.takes_variables(site.name) and not _FIRST_IS_SPELLED.match(text)
        for index, word in enumerate(site.words) if takes_names else ():
            if "{" not in word:
                continue
            role = self._calls.role(site, index)
            if role.kind is Kind.CONDITION and _is_meant_as_text(site, index):
                self.spellings[Spelling(site, index, word, None)] = None
            elif role.access or role.kind is Kind.CONDITION_TEXT:
                self._add_argument(site, index)

    def _add_nested_names(self, site: Site) -> None:
        for index, argument in enumerate(site.arguments):
            text = "" if isinstance(argument, Bracket) else argument.text
            for reference, _ in all_references(text) if "{" in text else ():
                if reference.inner and reference.namespace != "ENV":
                    access = Access.CACHE if reference.namespace else Access.READ
                    self._add_text(Spelling(site, index, reference.name, access))
            for found in _COMPUTED_PLACEHOLDER.finditer(text):
                name = found[1] or found[2]
                self._add_text(Spelling(site, index, name, Access.READ, is_placeholder=True))

    def _add_argument(self, site: Site, index: int) -> None:
        for word in re.split(r"[;\s]+", site.words[index]) if "{" in site.words[index] else ():
            if word.startswith("CACHE{"):
                is_set = self._calls.role(site, index).access & Access.SETS
                access = Access.CACHE | Access.FORCE if is_set else Access.CACHE
                self._add_text(Spelling(site, index, word[6:-1], access))
            elif "{" in word:
                self._add_text(Spelling(site, index, word, None))

    def _add_text(self, spelling: Spelling) -> None:
        self.spellings[spelling] = None
        # With a known part, the text stands for the name, whatever its references hold.
        if not Pattern.spelled(spelling.text).has_known_part:
            for reference, _ in all_references(spelling.text):
                if reference.namespace != "ENV":
                    self._add_variable(spelling.site, reference.name)
                    continue
                for setter in self._index.in_environment(reference.name):
                    self._add_command(setter)

    def _add_variable(self, site: Site, name: str) -> None:
        for each in spelled_names(self._evaluate, site, name) if "{" in name else ():
            self._add_variable(site, each)
        if MATCH_VARIABLE.fullmatch(name):
            for match in self._matches.before(site):
                self._add_command(match)
        if owner := self._calls.binder(site, name):
            variable = _Variable(name, owner)
        else:
            variable = _Variable(name, unit=site.unit if self._is_set_anew(site, name) else None)
        self._note(variable)

    def _note(self, variable: _Variable) -> None:
        if variable not in self._seen:
            self._seen.add(variable)
            self._variables.append(variable)

    def _is_set_anew(self, site: Site, name: str) -> bool:
        """Whether the unit surely sets it, and runs no other code from there to the command."""
        writes = self._index.in_unit(site.unit, name)
        if not writes:
            return False
        running = self._running_code(site.unit)
        loops = [head for head in site.enclosing() if head.name in ("foreach", "while")]
        end = last_command(loops[-1].statement).offset if loops else site.offset
        earlier = bisect_left(running, end, key=lambda other: other.offset)
        last_call = running[earlier - 1].offset if earlier else -1
        for write in reversed(writes):
            if write.site.offset < last_call:
                break
            if write.access is Access.WRITE and write.site.precedes_always(site):
                return True
        return False

    @cached_method
    def _running_code(self, unit: Unit) -> list[Site]:
        return [s for s in sites_in(unit) if s.name in RUNS_CODE or self._calls.definitions(s)]

    def _add_writes_of(self, variable: _Variable) -> None:
        name, _, unit = variable
        writes = self._index.in_unit(unit, name) if unit else self._index.anywhere(name)
        sites = [write.site for write in writes]
        for binding in () if unit else self._index.bindings(name):
            self._note(_Variable(name, binding.site))
        for call in self._index.calls_given(name, unit):
            sites += [write.site for write in self._effects.of(call).writes_of(name)]
        for site in dict.fromkeys(sites):
            self._add_command(site)
        for end in () if sites else re.finditer("_", name):
            for site in self._parsing.get(name[: end.start()], ()):
                self._add_variable(site, "ARGV")
                self._add_command(site)

    def _add_later_writes(self, unit: Unit, name: str) -> None:
        """A loop's variable or a parameter may be set again, also by the code that is called."""
        writes = list(self._index.in_unit(unit, name))
        for site in self._running_code(unit):
            writes += self._effects.of(site).writes_of(name)
        for write in writes:
            self._add_command(write.site)

    @cached_property
    def _parsing(self) -> dict[str, list[Site]]:
        """Each `cmake_parse_arguments()`, by its prefix."""
        found = defaultdict(list)
        for site in self._project.calls("cmake_parse_arguments"):
            if parsed := ParsedArguments.of(self._calls.of(site)):
                found[parsed.prefix.value].append(site)
        return found

    def _add_command(self, site: Site) -> None:
        call = self._calls.of(site)
        if not call or call in self.commands:
            return
        self.commands[call] = None
        is_copy = call.result in (Result.ITEMS, Result.TEXT) or site.name in _ALSO_COPY
        is_copy &= call.result is not Result.WORD
        for index, role in enumerate(call.roles) if is_copy else ():
            if Access.READ in role.access:
                self._add_variable(site, site.words[index])
            elif not role.access and role.kind is not Kind.PATTERN:
                self._add_argument(site, index)
        for setter in property_setters(self._project, site):
            self._add_command(setter)

    def _add_arguments_for(self, definition: Site, name: str) -> None:
        for call, index in arguments_for(self._project, self._calls, definition, name):
            self._add_argument(call, index)


def _is_meant_as_text(site: Site, index: int) -> bool:
    """In `if(${version} LESS 3)`, a variable named like the version would be an accident."""
    operand = operand_at(site, index)
    if not operand or operand.meaning is not Meaning.VARIABLE_OR_TEXT:
        return False
    if not isinstance(operand.argument, Unquoted):
        return True
    if operand.other is None or operand.operator in ("STREQUAL", "MATCHES"):
        return False
    return operand.other.value.upper() not in _SWITCH_VALUES
