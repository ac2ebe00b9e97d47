"""Follows a value forward through variables, loops and the project's own commands."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from codemods.cst.nodes import Bracket, Unquoted
from codemods.language.references import Reference, all_references, with_references_as
from codemods.language.variables import BUILT_IN_COMMANDS, CONDITIONS, Access
from codemods.project.project import Project
from codemods.project.scoping import Scoping
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator, fits, is_literal, known_parts

VALUE = "\2"
"""In a shape, the value that is followed."""

_MOST_STEPS = 600
_KEEPS_ITEMS = re.compile(r"APPEND|PREPEND|INSERT|REMOVE_\w+|SORT|REVERSE|GET|SUBLIST|POP_\w+")
_MEASURES = frozenset({"LENGTH", "FIND", "COMPARE", "REMOVE_ITEM"})


class Step(NamedTuple):
    """One argument that the value reaches."""

    site: Site
    argument: int
    reference: Reference | None
    """None where the command takes the variable by name."""
    outer: Reference | None
    """The reference whose name the value becomes a part of."""
    shape: str | None
    """The argument, or `outer`'s name, as a pattern around `VALUE`; None after a string edit."""
    passes_on: bool
    """Whether the command hands the value on to a variable or a body."""
    torn_at: Site | None
    """Where an unquoted expansion gave the value's list items to different receivers."""


class Trail(NamedTuple):
    steps: tuple[Step, ...]
    lost: bool
    """Whether the value also goes somewhere that could not be followed."""
    variables: tuple[tuple[Site, str], ...] = ()
    """The variables that hold it on its way, each with the command that fills it."""


class _Holder(NamedTuple):
    """A variable that has the value: from a write, or throughout a loop or a definition."""

    site: Site
    name: str
    access: Access
    keywords: tuple[str, ...] = ()
    """For `ARGN`, the upper-case words before the value in the call, nearest first."""


class _Onward(NamedTuple):
    holder: _Holder | None
    edited: bool = False
    tears: bool = False


class Flow:
    through_properties = False

    def __init__(self, project: Project) -> None:
        self.project = project
        self.scoping = project.analysis(Scoping)
        self.values = project.analysis(Evaluator)
        self._trails: dict[_Holder, Trail] = {}
        self._reads: dict[_Holder, list[tuple[Site, int, Reference | None, Reference | None]]] = {}

    def follow(self, site: Site, index: int, by_name: bool = False) -> Trail | None:
        """Where the value of an argument goes; None if the command itself consumes it.

        With `by_name`, the value is that of the variable which the argument names.
        """
        onward = self._onward(site, index, (), by_name)
        if not onward:
            return None
        steps: list[Step] = []
        variables: list[tuple[Site, str]] = []
        lost = False
        for holder, edited, _ in onward:
            trail = self._trail(holder) if holder else Trail((), True)
            steps += [step._replace(shape=None) for step in trail.steps] if edited else trail.steps
            variables += trail.variables
            lost = lost or trail.lost
        return Trail(tuple(steps), lost, tuple(variables))

    def stops_at(self, site: Site, index: int) -> bool:
        """For a subclass: whether to take this argument as the value's end."""
        return False

    def route(self, site: Site, index: int) -> Hashable:
        """Equal for arguments that go the same way; false if the command consumes the argument."""
        return tuple(self._onward(site, index, ()))

    def _trail(self, start: _Holder) -> Trail:
        if start not in self._trails:
            self._trails[start] = self._explore(start)
        return self._trails[start]

    def _explore(self, start: _Holder) -> Trail:
        steps: list[Step] = []
        lost = False
        pending: list[tuple[_Holder, str | None, Site | None]] = [(start, VALUE, None)]
        seen = {(start, True, False, False)}
        for holder, shape, torn_at in pending:
            if len(steps) > _MOST_STEPS:
                return Trail(tuple(steps), True)
            for site, index, reference, outer in self._reads_of(holder):
                argument = site.arguments[index]
                here = _shape(argument.text, reference, outer, shape)
                onward = (
                    [] if outer else self._onward(site, index, holder.keywords, reference is None)
                )
                steps.append(Step(site, index, reference, outer, here, bool(onward), torn_at))
                for following, edited, tears in onward:
                    if following is None:
                        lost = True
                        continue
                    new = None if edited else here
                    torn = torn_at or (site if tears and isinstance(argument, Unquoted) else None)
                    if (key := (following, new == VALUE, new is None, bool(torn))) not in seen:
                        seen.add(key)
                        pending.append((following, new, torn))
        return Trail(tuple(steps), lost, tuple((h.site, h.name) for h, _, _ in pending))

    def _onward(
        self, site: Site, index: int, keywords: tuple[str, ...], by_name: bool = False
    ) -> list[_Onward]:
        words, named = site.words, self.scoping.named(site)
        if (
            site.name in CONDITIONS
            or (index in named and not by_name)
            or self.stops_at(site, index)
        ):
            return []
        if site.name == "foreach":
            return [_Onward(_Holder(site, words[0], Access.LOCAL), tears=True)]
        if site.name == "set_property" and self.through_properties:
            return self._fetched(site, index)
        if site.name == "cmake_parse_arguments":
            return self._parsed(site, keywords)
        if site.name not in BUILT_IN_COMMANDS:
            return [
                o
                for d in self.project.definitions(site.name)
                for o in self._received(site, index, d, keywords)
            ]
        if site.name not in (
            "set",
            "list",
            "string",
            "separate_arguments",
            "get_filename_component",
        ):
            return []
        if site.name == "set" and Access.CACHE in named[0] and index > words.index("CACHE", 1):
            return []
        if site.name in ("list", "string") and words[0] in _MEASURES:
            return []
        edited = not (
            site.name == "set" or (site.name == "list" and _KEEPS_ITEMS.fullmatch(words[0]))
        )
        onward = []
        for target, access in named.items():
            if access is Access.READ or (target == index and not edited):
                continue
            for name in sorted(self.values.argument(site, site.arguments[target]) - {""}):
                followable = re.search(r"\w\w", name) and not name.startswith(("ENV{", "CMAKE_"))
                followable = followable or (
                    is_literal(name) and name.isidentifier() and len(name) == 1
                )
                onward.append(
                    _Onward(_Holder(site, name, access, keywords) if followable else None, edited)
                )
        return onward

    def _fetched(self, setter: Site, index: int) -> list[_Onward]:
        """The variables into which `get_property` reads what `setter` stores."""
        if "PROPERTY" not in setter.words[: index - 1]:
            return []
        name = setter.words[setter.words.index("PROPERTY") + 1]
        return [
            _Onward(_Holder(getter, getter.words[0], Access.WRITE))
            for getter in self.project.calls("get_property")
            if name in getter.command.text and getter.words[-1] == name
        ]

    def _received(
        self, call: Site, index: int, definition: Site, keywords: tuple[str, ...]
    ) -> Iterator[_Onward]:
        parameters = definition.words[1:]
        own = tuple(
            word for word in reversed(call.words[:index]) if re.fullmatch("[A-Z_0-9]+", word)
        )
        rest = (*keywords, *own)[:12] if self._parses_arguments(definition) else ()
        if index < len(parameters):
            yield _Onward(_Holder(definition, parameters[index], Access.LOCAL), tears=True)
        else:
            yield _Onward(_Holder(definition, "ARGN", Access.LOCAL, rest))
        yield _Onward(_Holder(definition, "ARGV", Access.LOCAL, rest))
        yield _Onward(_Holder(definition, f"ARGV{index}", Access.LOCAL), tears=True)

    def _parses_arguments(self, definition: Site) -> bool:
        return any(
            s.definition is definition for s in definition.file.calls("cmake_parse_arguments")
        )

    def _parsed(self, site: Site, keywords: tuple[str, ...]) -> list[_Onward]:
        start = 2 * (site.words[:1] == ["PARSE_ARGV"])
        if len(site.arguments) < start + 4:
            return [_Onward(None)]
        prefixes, _, single, multiple = (
            {item for value in self.values.argument(site, argument) for item in value.split(";")}
            for argument in site.arguments[start : start + 4]
        )
        keyword = next(
            (word for word in keywords if word in single | multiple), "UNPARSED_ARGUMENTS"
        )
        return [
            _Onward(_Holder(site, f"{prefix}_{keyword}", Access.WRITE), tears=keyword in single)
            for prefix in sorted(prefixes)
        ]

    def _reads_of(
        self, holder: _Holder
    ) -> list[tuple[Site, int, Reference | None, Reference | None]]:
        key = holder._replace(keywords=())
        if key not in self._reads:
            self._reads[key] = [
                read for site in self._readers(holder) for read in self._reads_in(site, holder)
            ]
        return self._reads[key]

    def _readers(self, holder: _Holder) -> Iterator[Site]:
        source, name = holder.site, holder.name
        word = max(known_parts(name), key=len)
        if holder.access is Access.LOCAL:
            for site in source.file.sites_with(word):
                if self.scoping.binder(site, name) is source:
                    yield site
            if name == "ARGN":
                parsers = source.file.calls("cmake_parse_arguments")
                yield from (
                    s for s in parsers if s.definition is source and "PARSE_ARGV" in s.words
                )
            return
        in_function = source.definition is not None and source.definition.name == "function"
        stays = in_function and not holder.access & (Access.PARENT | Access.CACHE)
        if stays:
            candidates = iter(source.file.sites_with(word) if word == name else source.file.sites)
        elif word == name:
            candidates = self.project.sites_with(word)
        else:
            files = (file for file in self.project.all_files if word in file.text)
            candidates = (
                site for file in files for site in file.sites if word in site.command.text
            )
        for site in candidates:
            if site.unit is source.unit:
                writes, certain = self.scoping.local_writes(site, name)
                later = site.offset > source.offset or site.shares_loop_with(source)
                if later and not (certain and source.offset < writes[-1][0].offset):
                    yield site
            elif not stays and not self._has_its_own(site, name):
                yield site

    def _has_its_own(self, site: Site, name: str) -> bool:
        if self.scoping.binder(site, name):
            return True
        writes, certain = self.scoping.local_writes(site, name)
        return certain or (
            site.definition is not None and any(a is Access.WRITE for _, a in writes)
        )

    def _reads_in(
        self, site: Site, holder: _Holder
    ) -> Iterator[tuple[Site, int, Reference | None, Reference | None]]:
        name, is_pattern = holder.name, not is_literal(holder.name)

        def is_it(text: str) -> bool:
            return text == name or (is_pattern and fits(name, text))

        if name == "ARGN" and site.words[:1] == ["PARSE_ARGV"]:
            yield site, 0, None, None
        named = self.scoping.named(site)
        is_macro_parameter = holder.access is Access.LOCAL and holder.site.name == "macro"
        for index, argument in enumerate(site.arguments):
            if isinstance(argument, Bracket):
                continue
            if is_it(argument.text) and not is_macro_parameter:
                if Access.READ in named.get(index, Access.LOCAL):
                    yield site, index, None, None
                continue
            for reference, outer in all_references(argument.text):
                if reference.namespace != "ENV" and is_it(reference.name):
                    yield site, index, reference, outer


def _shape(
    text: str, reference: Reference | None, outer: Reference | None, shape: str | None
) -> str | None:
    if shape is None or reference is None:
        return shape
    quoted = text.startswith('"')
    start, end = (outer.name_start, outer.end - 1) if outer else (quoted, len(text) - quoted)
    before = with_references_as(text[start : reference.start], ANY)
    after = with_references_as(text[reference.end : end], ANY)
    return before.rpartition(";")[2] + shape + after.partition(";")[0]
