"""Finds the uses of a name that is spelled out in CMake code."""

import re
from collections.abc import Iterator

from codemods.cst.nodes import Argument, Bracket
from codemods.language.references import all_references
from codemods.language.roles import Access, Kind
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.calls import Calls, macro_with_parameter, operand_at, parameters
from codemods.model.passed_names import PassedNames
from codemods.model.use import Use, access_in_code, passed_use, tells_empty_from_unset
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.project.words import offsets_of

_CONFIGURES_ANOTHER_PROJECT = re.compile(r"externalproject_|fetchcontent_|cpm|set_package_prop")
COMPARED_WITH_ITS_NAME = "A comparison with the name"
_ANYTHING = Access.READ | Access.WRITE


class SpelledUses:
    def __init__(
        self,
        project: Project,
        calls: Calls,
        graph: CallGraph,
        passed: PassedNames,
    ) -> None:
        self._project, self._calls, self._graph = project, calls, graph
        self._passed = passed

    def of(self, name: str, with_locals: bool = False) -> Iterator[Use]:
        """`with_locals` adds loop variables and the parameters of functions."""
        for site in self._project.sites_with(name):
            # A footer must go on repeating its opener, so the two are one place.
            judged = site.opener if site.name in ("else", "endif", "endwhile") else site
            for index, argument in enumerate(site.arguments):
                if name in argument.text:
                    for use in self._in_argument(name, site, index, with_locals):
                        yield use if judged is site else use._replace(site=judged, places=(judged,))

    def _in_argument(self, name: str, site: Site, index: int, with_locals: bool) -> Iterator[Use]:
        argument = site.arguments[index]
        binder = macro_with_parameter(site, name) if with_locals else self._calls.binder(site, name)
        if with_locals and argument.value == name and self._binds(site, index):
            offset = argument.offset + argument.text.index(name)
            yield Use(site, offset, Access.LOCAL | Access.WRITE, (site.opener,))
            return
        for reference, _ in () if isinstance(argument, Bracket) else all_references(argument.text):
            is_cache = reference.namespace == "CACHE"
            if reference.name == name and (is_cache or not (reference.namespace or binder)):
                offset = argument.offset + reference.name_start
                yield Use(site, offset, Access.CACHE if is_cache else Access.READ, (site,))
        if binder and binder.name != "macro":
            return
        role = self._calls.role(site, index)
        if role.kind is Kind.CODE:
            yield from _in_code(name, site, argument)
        elif site.name == "cmake_language" and "CALL" in site.words[: index - 1]:
            if argument.value == name:
                yield Use(site, argument.offset, _ANYTHING, (site,), "The call", False, True)
        elif role.access:
            yield from self._as_name(name, site, index, role.access)
        else:
            yield from self._as_value(name, site, index)
            yield from self._in_stored_code(name, site, index)

    def _in_stored_code(self, name: str, site: Site, index: int) -> Iterator[Use]:
        """In text that a macro expands again, or that a variable brings to `cmake_language()`."""
        argument = site.arguments[index]
        unexpanded = f"${{{name}}}" if isinstance(argument, Bracket) else f"\\${{{name}}}"
        if unexpanded in argument.text:
            if any(definition.name == "macro" for definition in self._calls.definitions(site)):
                yield from _in_code(name, site, argument)
        if not self._project.calls("cmake_language"):
            return
        for use in _in_code(name, site, argument):
            passed = self._passed.of(site, index)
            for reader in passed.consumers if passed else ():
                if reader.name == "cmake_language":
                    yield use._replace(site=reader, offset=reader.offset, places=(reader,))

    def _binds(self, site: Site, index: int) -> bool:
        """Whether the argument is a loop's or a function's own variable, or repeats that."""
        head = site.opener
        if head.name == "macro" or head.words[index : index + 1] != [site.words[index]]:
            return False
        return self._calls.role(head, index).access is Access.LOCAL

    def _as_name(self, name: str, site: Site, index: int, access: Access) -> Iterator[Use]:
        argument = site.arguments[index]
        offset = argument.offset + argument.text.index(name)
        use = Use(
            site, offset, access, (site,), tells_empty_from_unset=tells_empty_from_unset([site])
        )
        if argument.value == f"CACHE{{{name}}}":
            yield use._replace(access=Access.CACHE | Access.FORCE if use.writes else Access.CACHE)
        elif argument.value != name and name in argument.text.split(";"):
            yield use._replace(access=_ANYTHING if access is Access.LOCAL else access, via="A list")
        elif argument.value != name or Access.PREFIX in access:
            return
        elif access is Access.LOCAL:
            if site.name != "macro" and self._lends_its_variable(name, site):
                yield use._replace(access=Access.WRITE, via=site.command.name, is_certain=False)
        elif self._is_compared_with_its_name(name, site, index):
            yield use._replace(via=COMPARED_WITH_ITS_NAME)
        elif not self._passed.is_quoted_operand(site, index):
            yield use
        elif self._passed.access_at(site, index):
            yield use._replace(via="A quoted condition")

    def _is_compared_with_its_name(self, name: str, site: Site, index: int) -> bool:
        """`if(X MATCHES "^X$")` is an old way to ask whether X is undefined."""
        operand = operand_at(site, index)
        if not operand or not operand.other or not operand.is_left:
            return False
        is_of_texts = operand.operator in ("MATCHES", "STREQUAL")
        return is_of_texts and operand.other.value.strip("^$") == name

    def _lends_its_variable(self, name: str, head: Site) -> bool:
        """Whether code that a body runs reads its parameter or loop variable."""
        body = sites_in(head)
        if head.name == "foreach":
            body = [site for site in sites_in(head.unit) if head in site.enclosing()]
        called = {unit for site in body for unit in self._graph.callees(site).units}
        units = {unit for start in called for unit in self._graph.reachable(start)}
        sites = self._project.sites_with(name)
        return any(site.unit in units and not self._calls.binder(site, name) for site in sites)

    def _as_value(self, name: str, site: Site, index: int) -> Iterator[Use]:
        argument = site.arguments[index]
        text, size = f" {argument.text} ", len(name)
        starts = [
            at - 1
            for at in offsets_of(name, text)
            if text[at - 1] in ' \t\n;("[' and text[at + size] in ' \t\r\n;)"]'
        ]
        if starts and self._calls.role(site, index).kind is Kind.CONDITION_TEXT:
            for at in starts:
                if not re.search(r"(TARGET|COMMAND)\s+$", argument.text[:at]):
                    minds = tells_empty_from_unset([site])
                    yield Use(
                        site,
                        argument.offset + at,
                        Access.READ,
                        (site,),
                        tells_empty_from_unset=minds,
                    )
        elif starts:
            for use in self._handed_on(name, site, index):
                yield from (use._replace(offset=argument.offset + at) for at in starts)

    def _handed_on(self, name: str, site: Site, index: int) -> Iterator[Use]:
        passed, word = self._passed.of(site, index), site.words[index]
        if passed and self._passed.parser_of(passed, word):
            definitions = self._calls.definitions(site)
            if definitions and all(index >= len(parameters(each)) for each in definitions):
                return  # It is a keyword of the call.
        is_item = name in word.split(";")
        commands = [site, *passed.unknown_commands] if passed else [site]
        for command in commands if is_item else ():
            if self._passed.may_take_any_name(command):
                if not _CONFIGURES_ANOTHER_PROJECT.match(command.name):
                    via = f"{command.command.name}()"
                    yield Use(site, 0, _ANYTHING, (command,), via, is_certain=False)
        if passed and is_item and not (passed.access or passed.is_complete):
            yield Use(site, 0, Access.READ, (site,), "A computed name", is_certain=False)
        if passed and passed.access and (is_item or passed.is_tested_as_word):
            use = passed_use(site, 0, passed, is_call=not self._calls.of(site))
            # A word in a sentence is at most a part of a condition.
            yield use if is_item else use._replace(access=Access.READ)


def _in_code(name: str, site: Site, argument: Argument) -> Iterator[Use]:
    code = argument.text
    if not isinstance(argument, Bracket):
        code = re.sub(r"(?<!\\)\$\{\w+\}", "", code)
    if offsets_of(name, code):
        access = access_in_code(name, code)
        yield Use(site, argument.offset, access, (site,), "The evaluated code", True, True)
