"""Which commands read what a write leaves in a variable: the inverse of `Reaching`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Bracket
from codemods.language.references import Reference, all_references
from codemods.language.roles import Access, Kind
from codemods.language.variables import IMPLICIT_PARAMETER
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.calls import Calls, ParsedArguments, Write
from codemods.model.matches import MATCH_VARIABLE
from codemods.model.patterns import Pattern, PatternIndex
from codemods.model.reaching import Reaching
from codemods.model.scopes import (
    hides_scope,
    is_directory,
    is_directory_variable,
    is_local,
    may_reach_directory,
)
from codemods.model.states import EXPLAINED, Source, State
from codemods.project.listfile import Listfile, Site, file_of
from codemods.project.project import Project

_WORK_FOR_EACH_READ = 40
_COMPUTED_NAME = re.compile(r"\$\{(\w*+(?:\$\{\w+\}\w*)+)\}")


class Read(NamedTuple):
    """One argument that reads a variable, or may."""

    site: Site
    argument: int
    reference: Reference | None
    """None where the command is given the variable's name."""
    outer: Reference | None
    """The reference whose name the value becomes a part of."""


class _Sources(NamedTuple):
    by_write: dict[Write, list[Read]]
    unexplained: dict[Source, list[Read]]
    """The reads that a write can reach without the model's seeing how."""
    undivided: list[Read]
    """All reads, if it is too much to tell for each write which of them it reaches."""


class Readers:
    def __init__(
        self, project: Project, calls: Calls, graph: CallGraph, reaching: Reaching
    ) -> None:
        self._project, self._calls, self.graph, self._reaching = project, calls, graph, reaching
        self._effects = reaching.effects

    def of(self, write: Write, name: Pattern) -> list[Read]:
        """`name` is the variable that `write` sets."""
        if (literal := name.literal) is None:
            return self._of_pattern(write, name)
        site = write.site
        if literal.startswith("ENV{"):
            return list(self._of_environment(literal[4:-1]))
        if MATCH_VARIABLE.fullmatch(literal) and site in self.of_matches:
            return self.of_matches[site][literal]
        if site.name == "macro" or IMPLICIT_PARAMETER.fullmatch(literal):
            return self._of_parameter(site, literal)
        is_hidden = hides_scope(write, self._effects)
        ends_with_call = site.name == "foreach" or is_local(write, self._effects)
        scope = self._scope_of(site) if ends_with_call and not is_hidden else None
        sources = self._sources_of(literal, scope)
        if sources.undivided:
            return sources.undivided
        reads = list(sources.by_write.get(write, ()))
        for read in sources.unexplained[Source.ELSEWHERE]:
            file = read.site.file
            if is_hidden or not is_directory(read.site.unit) or may_reach_directory(write, file):
                reads.append(read)
        is_unspelled = is_hidden or site.words[write.argument] != literal
        # Where there are two reasons for doubt, `CALLED` also stands for a computed name.
        if is_unspelled or not (ends_with_call or is_directory_variable(write)):
            reads += sources.unexplained[Source.CALLED]
        if is_unspelled:
            for source in (Source.UNSEEN, Source.COMPUTED_NAME, Source.OUTSIDE):
                reads += sources.unexplained[source]
        return list(dict.fromkeys(reads))

    @cached_property
    def of_matches(self) -> dict[Site, dict[str, list[Read]]]:
        """For each command whose match may be read, the reads of each `CMAKE_MATCH_<n>`."""
        found: dict[Site, dict[str, list[Read]]] = {}
        for site in self._project.sites_with_part("CMAKE_MATCH_"):
            for match in self._reaching.matches.before(site):
                by_name = found.setdefault(match, defaultdict(list))
                for name in dict.fromkeys(MATCH_VARIABLE.findall(site.command.text)):
                    by_name[name] += self._in(site, Pattern.of(name))
        return found

    def _of_environment(self, name: str) -> Iterator[Read]:
        for site in self._project.sites_with(name):
            for index, argument in enumerate(site.arguments):
                for reference, outer in all_references(argument.text):
                    if reference.namespace == "ENV" and reference.name == name:
                        yield Read(site, index, reference, outer)

    def _scope_of(self, site: Site) -> Site | None:
        """The definition during which a local variable lasts, if all that runs in it is known."""
        definition = site if site.name == "function" else site.definition
        return None if not definition or self.graph.may_run_other_code(definition) else definition

    def _of_parameter(self, definition: Site, name: str) -> list[Read]:
        reads = [
            read
            for site in sites_in(definition)
            if name in site.command.text
            for read in self._in(site, Pattern.of(name))
            if read.reference or definition.name == "function"
        ]
        # A macro that takes `ARGN` by name gets that of the function around it.
        macros = self.graph.sharing_scope(definition) if definition.name == "function" else ()
        for unit in macros:
            for site in sites_in(unit) if unit is not definition else ():
                if name in site.command.text and name in site.words:
                    reads += [r for r in self._in(site, Pattern.of(name)) if not r.reference]
        for site in sites_in(definition) if name == "ARGN" else ():
            if site.name == "cmake_parse_arguments":
                parsed = ParsedArguments.of(self._calls.of(site))
                reads += [Read(site, 0, None, None)] if parsed and parsed.reads_argv else []
        return reads

    def _of_pattern(self, write: Write, name: Pattern) -> list[Read]:
        definition = write.site.definition
        if not definition or not is_local(write, self._effects):
            return self._fitting(name)
        units = self.graph.reachable(definition)
        return [read for read in self._fitting(name) if read.site.unit in units]

    @cached_method
    def _fitting(self, name: Pattern) -> list[Read]:
        sites = self._project.sites_with_part(name.longest_known)
        return [read for site in sites for read in self._in(site, name)]

    @cached_method
    def _sources_of(self, name: str, function: Site | None) -> _Sources:
        """For the reads that can see a write in `function`, or with None for all."""
        by_state: dict[State, list[Read]] = defaultdict(list)
        sources = _Sources(defaultdict(list), defaultdict(list), [])
        for site in self._candidates(name, function):
            for read in self._in(site, Pattern.of(name)):
                if not self._only_adds(read, name):
                    by_state[self._state_of(read, name)].append(read)
        work_left = _WORK_FOR_EACH_READ * (len(by_state) + 1000)
        for state, reads in by_state.items():
            if work_left < 0:
                sources.undivided.extend(read for group in by_state.values() for read in group)
                break
            for earlier in state.history():
                work_left -= 1
                if earlier.write:
                    sources.by_write[earlier.write] += reads
                elif earlier.source not in EXPLAINED:
                    sources.unexplained[earlier.source] += reads
        return sources

    def _state_of(self, read: Read, name: str) -> State:
        if read.reference and read.reference.namespace:
            return self._reaching.anywhere.cache(name)
        if read.reference:
            return self._reaching.referenced(read.site, name)
        # A list of names may be made before the variables are set.
        if self._calls.role(read.site, read.argument).kind is Kind.VARIABLE:
            return self._reaching.anywhere.elsewhere(name)
        return self._reaching.before(read.site, name)

    def _candidates(self, name: str, function: Site | None) -> Iterator[Site]:
        computed = [site for _, texts in self._computed.matching(name) for site in _sites(texts)]
        if function is None:
            yield from dict.fromkeys([*self._project.sites_with(name), *computed])
            return
        units = self.graph.reachable(function)
        files = sorted(set(map(file_of, units)), key=lambda file: file.path)
        sites = [site for file in files for site in file.sites_with(name)]
        yield from (site for site in dict.fromkeys([*sites, *computed]) if site.unit in units)

    @cached_property
    def _computed(self) -> PatternIndex[tuple[Listfile, int]]:
        """Where a reference such as `${${target}_FLAGS}` stands."""
        index: PatternIndex[tuple[Listfile, int]] = PatternIndex()
        for file in self._project.all_files:
            for found in _COMPUTED_NAME.finditer(file.text):
                if (pattern := Pattern.spelled(found[1])).has_known_part:
                    index[pattern].append((file, found.start()))
        return index

    def _only_adds(self, read: Read, name: str) -> bool:
        """Whether the value just stays in its variable, beside further items."""
        site, call = read.site, self._calls.of(read.site)
        if site.name == "list":
            return (
                not read.reference and site.words[0] in ("APPEND", "PREPEND") and read.argument == 1
            )
        if site.name != "set" or not call or site.words[0] != name or read.outer:
            return False
        is_whole = site.words[read.argument] == f"${{{name}}}"
        return is_whole and self._reaching.keeps_items(call.writes[0], name)

    def _in(self, site: Site, name: Pattern) -> Iterator[Read]:
        def is_it(text: str) -> bool:
            if "{" not in text:
                return name.fits(text)
            pattern = Pattern.spelled(text)
            return pattern.has_known_part and pattern.overlaps(name) and _shares_text(pattern, name)

        call, part, is_literal = self._calls.of(site), name.longest_known, bool(name.literal)
        for index, argument in enumerate(site.arguments):
            if part not in argument.text and not (is_literal and "{" in argument.text):
                continue
            if is_it(argument.value):
                role = self._calls.role(site, index)
                is_handed_on = (not call or role.kind is Kind.VARIABLE) and "{" not in argument.text
                if Access.READ in role.access or (is_handed_on and name.literal):
                    yield Read(site, index, None, None)
            if "{" in argument.text and not isinstance(argument, Bracket):
                for reference, outer in all_references(argument.text):
                    if reference.namespace != "ENV" and is_it(reference.name):
                        yield Read(site, index, reference, outer)


def _shares_text(spelled: Pattern, name: Pattern) -> bool:
    """`A_${x}` and `${y}_B` can be one name, but hardly are."""
    return name.literal is not None or name.fits(spelled.filled("?"))


def _sites(places: list[tuple[Listfile, int]]) -> Iterator[Site]:
    return filter(None, (file.site_at(offset) for file, offset in places))
