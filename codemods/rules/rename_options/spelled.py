"""Finds the uses of a name that is spelled out in CMake code."""

import re
from collections.abc import Iterator

from codemods.cst.nodes import Argument, Bracket
from codemods.cst.style import commands
from codemods.language.references import all_references
from codemods.language.variables import CONDITIONS, HOLDS_A_CONDITION, MODIFY, OVERWRITE, Access
from codemods.project.project import Project
from codemods.project.scoping import Scoping
from codemods.project.sites import Site
from codemods.project.words import offsets_of
from codemods.rules.rename_options.aliases import FUNCTION_SUFFIX
from codemods.rules.rename_options.passing import (
    Passages,
    is_quoted_operand,
    is_unknown_command,
    reads_quoted_names,
)
from codemods.rules.rename_options.uses import Use

_CONFIGURES_ANOTHER_PROJECT = re.compile(r"externalproject_|fetchcontent_|cpm|set_package_prop")


class SpelledUses:
    def __init__(self, project: Project, old: str, new: str) -> None:
        self.project, self.old, self.new = project, old, new
        self.scoping, self.passages = project.analysis(Scoping), project.analysis(Passages)

    def __iter__(self) -> Iterator[Use]:
        for site in self.project.sites_with(self.old):
            if site.name.endswith(FUNCTION_SUFFIX):
                continue
            # A footer must go on repeating its opener, so the two are decided together.
            judged = site.opener if site.name in ("else", "endif", "endwhile") else site
            for index, argument in enumerate(site.arguments):
                if self.old in argument.text:
                    for use in self._in_argument(site, index, argument):
                        yield use if judged is site else use._replace(site=judged, places=(judged,))

    def _in_argument(self, site: Site, index: int, argument: Argument) -> Iterator[Use]:
        old, text = self.old, argument.text
        binder = self.scoping.binder(site, old)
        if not isinstance(argument, Bracket):
            for reference, _ in all_references(text):
                is_cache = reference.namespace == "CACHE"
                if reference.name == old and (is_cache or not (reference.namespace or binder)):
                    offset = argument.offset + reference.name_start
                    yield Use(site, offset, Access.CACHE if is_cache else Access.READ, (site,))
        if binder and binder.name != "macro":
            return
        if site.name == "cmake_language" and "CODE" in site.words:
            yield from self._in_code(site, argument)
        elif site.name == "cmake_language" and "CALL" in site.words[: index - 1]:
            if argument.value == old:
                yield Use(site, argument.offset, MODIFY, (site,), "The call", is_guess=True)
        elif access := self.scoping.named(site).get(index):
            yield from self._as_name(site, index, access)
        else:
            yield from self._as_value(site, index)

    def _as_name(self, site: Site, index: int, access: Access) -> Iterator[Use]:
        argument, old = site.arguments[index], self.old
        offset = argument.offset + argument.text.index(old)
        if argument.value == f"CACHE{{{old}}}":
            yield Use(site, offset, OVERWRITE if Access.WRITE in access else Access.CACHE, (site,))
        elif argument.value != old:
            return
        elif access is Access.LOCAL:
            if site.name != "macro" and self._lends_its_variable(site):
                yield Use(site, offset, Access.WRITE, (site,), site.command.name, is_guess=True)
        elif self._is_compared_with_its_name(site, index):
            yield Use(site, offset, access, (site,), "A comparison with the name")
        elif not is_quoted_operand(site, index):
            yield Use(site, offset, access, (site,))
        elif reads_quoted_names(self.project, site):
            yield Use(site, offset, access, (site,), "A quoted condition")

    def _is_compared_with_its_name(self, site: Site, index: int) -> bool:
        """`if(X MATCHES "^X$")` is an old way to ask whether X is undefined."""
        if site.name not in CONDITIONS or len(site.words) < index + 3:
            return False
        operator, other = site.words[index + 1 : index + 3]
        return operator in ("MATCHES", "STREQUAL") and other.strip("^$") == self.old

    def _lends_its_variable(self, head: Site) -> bool:
        """Whether a body calls something that reads its parameter or loop variable."""
        called = {command.name.lower() for command in commands([head.statement])}
        definitions = [found for name in called for found in self.project.definitions(name)]
        return any(self.old not in d.words and self.old in d.statement.code for d in definitions)

    def _in_code(self, site: Site, argument: Argument) -> Iterator[Use]:
        name = re.escape(self.old)
        bare = (
            argument.text
            if isinstance(argument, Bracket)
            else re.sub(r"(?<!\\)\$\{\w+\}", "", argument.text)
        )
        if re.search(rf"(?<!\w){name}(?!\w)", bare):
            sets = re.search(rf"(?i:set|option)\s*\(\s*{name}(?!\w)([^)]*CACHE)?", bare)
            access = Access.READ
            if sets:
                access = Access.FORCE if sets[1] or sets[0][0] in "oO" else Access.WRITE
            yield Use(site, argument.offset, access, (site,), "The evaluated code")

    def _as_value(self, site: Site, index: int) -> Iterator[Use]:
        argument = site.arguments[index]
        text, size = f" {argument.text} ", len(self.old)
        offsets = [
            argument.offset + at - 1
            for at in offsets_of(self.old, text)
            if text[at - 1] in ' \t\n;("[' and text[at + size] in ' \t\r\n;)"]'
        ]
        if not offsets:
            return
        if HOLDS_A_CONDITION.get(site.name) == index:
            for offset in offsets:
                if not re.search(
                    r"(TARGET|COMMAND)\s+$", argument.text[: offset - argument.offset]
                ):
                    yield Use(site, offset, Access.READ, (site,))
        elif use := self._handed_on(site, index):
            yield from (use._replace(offset=offset) for offset in offsets)

    def _has_known_arguments(self, site: Site) -> bool:
        return site.name in HOLDS_A_CONDITION or bool(self.scoping.named(site))

    def _handed_on(self, site: Site, index: int) -> Use | None:
        name, is_whole = site.command.name, site.words[index] == self.old
        passage = self.passages.of(site, index)
        if passage is None:
            if not is_whole or not is_unknown_command(self.project, site):
                return None
            if _CONFIGURES_ANOTHER_PROJECT.match(site.name) or self._has_known_arguments(site):
                return None
            return Use(site, 0, Access.READ | Access.WRITE, (site,), f"{name}()", is_guess=True)
        if not passage.access:
            return None
        use = Use(site, 0, passage.access, passage.places)
        if passage.stays_in_call and site.name not in ("set", "list", "string", "foreach"):
            use = use._replace(places=(site,), in_bodies=passage.places)
        if not is_whole and " " in site.words[index]:
            # A word in a sentence is at most part of a condition.
            use = use._replace(access=Access.READ)
        objection = next(self.passages.objections(passage, self.old, self.new), None)
        if objection and use.writes:
            return use._replace(kept=f"{name}()", objection=objection)
        if objection or (passage.is_printed and not use.writes):
            return use._replace(kept=f"{name}()" if use.places == (site,) else "A computed name")
        return use
