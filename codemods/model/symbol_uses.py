"""Finds the uses of the name of a target, or of a command."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from codemods.caching import cached_method
from codemods.cst.nodes import Bracket
from codemods.language import signatures
from codemods.language.properties import property_kind
from codemods.language.references import references
from codemods.language.roles import Access, Kind, Names, Result, Symbol
from codemods.language.target_names import names_in
from codemods.model.call_graph import sites_in
from codemods.model.calls import parameters
from codemods.model.evaluation import Evaluator
from codemods.model.flow import Flow, Step, Trail
from codemods.model.ingredients import IngredientIndex
from codemods.model.naming import MARK, NO_CODE, Naming, Namings, Part
from codemods.model.origins import Origins, inputs_of, property_setters
from codemods.model.passed_names import PassedNames, is_sentence
from codemods.model.patterns import Pattern, PatternIndex
from codemods.model.read_in import ReadIn
from codemods.model.runs import Runs
from codemods.model.template_files import TemplateFiles
from codemods.model.use import Taker, Use
from codemods.model.values import Value, any_of
from codemods.project.listfile import Site
from codemods.project.project import Project

_COMPUTED = "A computed name"
_SPREAD = "A list that is handed on"
_MAKE_TEXT = ("string", "list", "cmake_path", "get_filename_component", "separate_arguments")
_NAME = re.compile(r"[\w.+:-]+")
_NAMES_OF_OTHER_THINGS = ("EXPORT_NAME", "FOLDER", "PROJECT_LABEL")
_PROJECT_NAMES = ("${PROJECT_NAME}", "${CMAKE_PROJECT_NAME}")
_MAY_COMPUTE_A_NAME = re.compile(r"[\w.+:}-]\$\{|\}[\w.+:-]|PROJECT_NAME")

_Found = Use | list[Site]
"""A use; or the commands that hand the name on, whose wrappers are still to be looked into."""


class SymbolUses:
    """A name is followed from where it is spelled or put together, as a variable's is.

    A target's name of which no two letters are known is taken to be none that is asked for.
    """

    def __init__(
        self,
        symbol: Symbol,
        project: Project,
        runs: Runs,
        rough: Evaluator,
        flow: Flow,
        passed: PassedNames,
        templates: TemplateFiles,
        origins: Origins,
    ) -> None:
        self._symbol, self._project, self._runs, self._calls = symbol, project, runs, runs.calls
        self._rough, self._flow, self._passed = rough, flow, passed
        self._templates, self._origins = templates, origins
        self._namings = Namings(symbol, runs.calls, rough.value)
        self._folded, self._parts = self._namings.folded, self._namings.parts

    def of(self, name: str, texts: Mapping[Path, str]) -> list[Use]:
        """`texts` are the files besides listfiles that may hold the name."""
        name = self._folded(name)
        uses: list[Use] = []
        for found in (*self._spelled(name), *self._put_together(name)):
            uses += [found] if isinstance(found, Use) else self._in_callees(found, name)
        uses += self._in_files(name, texts)
        explained = {place for use in uses if use.via != _SPREAD for place in use.places}
        return [
            use for use in dict.fromkeys(uses) if use.via != _SPREAD or use.site not in explained
        ]

    def spelled(self, name: str) -> list[Use]:
        """Those that spell the name in a listfile, which are quicker to find."""
        return [use for use in self._spelled(self._folded(name)) if isinstance(use, Use)]

    def _sites_with(self, name: str) -> list[Site]:
        if self._symbol is Symbol.COMMAND:
            return self._project.sites_naming(name)
        return list(self._project.sites_with(name))

    def _spelled(self, name: str) -> Iterator[_Found]:
        if self._symbol is Symbol.COMMAND:
            yield from self._calls_of(name)
        for site in self._sites_with(name):
            for index, word in enumerate(site.words):
                if name in self._folded(word):
                    for part in self._parts(site, index):
                        if self._folded(part.text) == name:
                            yield from self._of_part(part, name)
                    yield from self._in_longer_text(site, index, name)

    def _calls_of(self, name: str) -> Iterator[Use]:
        for site in self._project.calls(name):
            yield Use(site, site.offset, Access.READ, (site,), text=site.command.name)
        # A definition that is replaced stays, with an underscore before its name.
        is_replaced = not set(self._calls.own.of(name)).isdisjoint(self._calls.own.of(f"_{name}"))
        for use in self._spelled(f"_{name}") if is_replaced and not name.startswith("__") else ():
            if isinstance(use, Use) and not use.declares:
                yield use._replace(offset=use.offset + 1, text=use.text[1:])

    def _of_part(self, part: Part, name: str) -> Iterator[_Found]:
        site, index = part.site, part.argument
        for naming in self._namings.of(site, index, site.words[index]):
            if naming.start == part.start and naming.text == part.text:
                use = Use(site, part.offset, naming.access, (site,), is_certain=naming.is_certain)
                taker = Taker(site, index, part.offset, part.text, naming.names)
                yield use._replace(text=part.text, takers=(taker,))
                return
        if self._calls.is_unknown(site):
            yield _doubt(site, part.offset, f"{site.command.name}()")._replace(text=part.text)
        elif trail := self._flow.follow(site, index):
            yield from self._along(trail, part, name)
        elif self._is_read_back(site, index):
            yield _doubt(site, part.offset, _COMPUTED)

    def _along(self, trail: Trail, source: Part, name: str) -> Iterator[_Found]:
        """The uses of a name that is handed on. A `source` without text is a command's result."""
        site = source.site
        offset = source.offset if source.text else site.offset
        takers, namings, others = [], [], []
        for step in trail.steps:
            if naming := self._naming_after(source, step, name):
                takers.append(_taker(step, naming))
                namings.append(naming)
            else:
                others.append(step)
        yield [site, *[step.site for step in others if step.passes_on]]
        passed = self._passed.summed(trail._replace(steps=tuple(others)))
        for command in passed.unknown_commands:
            yield _doubt(site, offset, f"{command.command.name}()")._replace(places=(command,))
        if namings:
            # A variable of the same name would not follow a respelling.
            passed = passed._replace(consumers=passed.consumers + passed.places)
            access = Access.NONE
            for naming in namings:
                access |= naming.access
            yield Use(
                site,
                offset,
                access,
                tuple(dict.fromkeys(taker.site for taker in takers)),
                is_certain=all(naming.is_certain for naming in namings),
                passed=passed,
                text=source.text,
                takers=tuple(dict.fromkeys(takers)),
            )
        elif not trail.is_complete or any(self._is_read_back(*step[:2]) for step in others):
            yield _doubt(site, offset, _COMPUTED)

    def _is_read_back(self, site: Site, index: int) -> bool:
        """Whether the argument goes into a property of the project's own, which it reads."""
        name = property_set_by(site, index)
        if not name or property_kind(name) or name in _NAMES_OF_OTHER_THINGS:
            return False
        readers = self._project.sites_with(name)
        return any(s.name.startswith("get_") or f",{name}>" in s.command.text for s in readers)

    def _naming_after(self, source: Part, step: Step, name: str) -> Naming | None:
        """A wrapper such as `install(${ARGN})` takes the keywords of its call."""
        wrapper, call = step.site.definition, source.site
        spread = step.site.arguments[step.argument].text
        if (
            wrapper in self._calls.definitions(call)
            and wrapper
            and spread in ("${ARGN}", "${ARGV}")
        ):
            skipped = len(parameters(wrapper)) if spread == "${ARGN}" else 0
            words = list(step.site.words)
            words[step.argument : step.argument + 1] = call.words[skipped:]
            index = step.argument + source.argument - skipped
            is_plain = source.text == call.words[source.argument] and source.argument >= skipped
            bound = self._calls.of(step.site) and signatures.bind(step.site.name, words)
            if bound and is_plain and "{" not in "".join(words[:index]):
                names = bound[1][index].names
                if names is not Names.PROGRAM:
                    return (
                        Naming(0, MARK, names) if names and names.symbol is self._symbol else None
                    )
        return self._naming_at(step, name)

    def _naming_at(self, step: Step, name: str) -> Naming | None:
        """How a command takes the name that reaches it, if for a name at all."""
        if step.outer or not step.reference:
            return None
        site, word = step.site, step.site.words[step.argument]
        if step.shape is not None:
            text = step.shape.around(MARK).filled("x")
        else:  # The name has been edited, so only the command's own text tells.
            text = word.replace(f"${{{step.reference.name}}}", MARK)
        namings = self._namings.of(site, step.argument, text)
        naming = next((each for each in namings if each.text == MARK), None)
        is_program = naming is not None and naming.names is Names.PROGRAM
        if not naming or not (step.shape is None or step.torn_at or is_program):
            return naming
        # The items of a list go different ways, and the trail does not say which is which.
        value = self._value(site, f"${{{step.reference.name}}}")
        items = [item.changed(self._folded) for item in _taken(value, naming)]
        is_certain = naming.is_certain and step.shape is not None
        if is_program:
            is_certain &= Pattern.of(name) not in value.middles | value.lasts
        if any(name in str(item) or item.fits(name) for item in items):
            return naming._replace(is_certain=is_certain)
        return None if value.is_complete else naming._replace(is_certain=False)

    @cached_method
    def _value(self, site: Site, text: str) -> Value:
        runs = self._runs.of(site, text)
        return any_of(run.value(site, text) for run in runs)

    def _in_longer_text(self, site: Site, index: int, name: str) -> Iterator[Use]:
        """In code that is written, or among words that are taken apart later."""
        word, kind = site.words[index], self._calls.role(site, index).kind
        if kind in (*NO_CODE, Kind.CODE):
            return
        offset = Part(site, index, 0, word).offset
        for start in self._namings.in_code(name, word):
            yield _doubt(site, offset + start, "The generated code")
        if " " in word and name in self._folded(word).split():
            trail = self._flow.follow(site, index)
            for step in trail.steps if trail else ():
                if step.shape is None and self._naming_at(step, name):
                    yield _doubt(site, offset, _COMPUTED)._replace(places=(step.site,))

    def _put_together(self, name: str) -> Iterator[_Found]:
        for pattern, parts in self._computed_parts.matching(name):
            for part in parts:
                is_name = self._may_be(part, pattern, name)
                for use in self._of_part(part, name) if is_name is not None else ():
                    # What only may be the name, and cannot be followed, is too vague to count.
                    if not isinstance(use, Use):
                        yield use if is_name else []
                    elif is_name or use.via != _COMPUTED:
                        is_certain = bool(is_name) and use.is_certain
                        yield use._replace(via=use.via or _COMPUTED, is_certain=is_certain)
        reading = [call.site for call in self._read_in.giving(name)]
        for site in [*self._text_operations.making(name), *reading]:
            trail = self._flow.follow_result(site)
            for use in self._along(trail, Part(site, 0, 0, ""), name) if trail else ():
                if isinstance(use, Use) and use.passed:
                    yield use._replace(via=_COMPUTED, is_certain=False)
        if self._symbol is Symbol.COMMAND:
            yield from self._calls_of_any_command

    @cached_property
    def _read_in(self) -> ReadIn:
        calls = filter(None, map(self._calls.of, self._project.calls("file")))
        return ReadIn(self._project, list(calls), self._rough.value)

    @cached_property
    def _text_operations(self) -> IngredientIndex[Site]:
        """The commands that edit a text, or take one from a match or a target's own property."""
        index: IngredientIndex[Site] = IngredientIndex(self._origins)
        for site in self._project.calls(*_MAKE_TEXT):
            call = self._calls.of(site)
            if call and call.writes and call.result in (Result.TEXT, Result.OTHER):
                index.add(site, site, inputs_of(call))
        for call in filter(None, map(self._calls.of, self._flow.matches)):
            index.add(call.site, call.site, inputs_of(call))
        for site in self._project.calls("get_target_property"):
            for setter in property_setters(self._project, site):
                own = [w for at, w in enumerate(setter.words) if self._is_read_back(setter, at)]
                index.add(site, setter, own)
        return index

    @cached_property
    def _calls_of_any_command(self) -> list[Use]:
        uses = []
        for site in self._project.calls("cmake_language"):
            for index, word in enumerate(site.words):
                for naming in self._namings.of(site, index, word):
                    if not naming.is_certain or Pattern.spelled(naming.text).has_known_part:
                        continue
                    items = self._value(site, naming.text).items
                    if site.definition:
                        # Whoever calls a wrapper from outside hands it a command of their own.
                        items = frozenset(item for item in items if not item.is_given)
                    if not all(item.has_known_part for item in items):
                        uses.append(_doubt(site, site.arguments[index].offset, _COMPUTED))
        return uses

    def _may_be(self, part: Part, spelled: Pattern, name: str) -> bool | None:
        """True if the text is the name in some run, False if it may be, and None if it is not."""
        is_project = part.text in _PROJECT_NAMES
        if not (spelled.has_known_part or is_project):
            if not self._fits(self._rough.value(part.site, part.text), name):
                return None
        value = self._value(part.site, part.text)
        if name in map(self._folded, value.words):
            return True
        if self._fits(value, name) or (spelled.has_known_part and not value.is_complete):
            return False
        if is_project and (not value.is_complete or not value.words):
            return False if self._fits(self._project_names, name) else None
        return None

    def _fits(self, value: Value, name: str) -> bool:
        return bool(self._known_items(value).matching(name))

    @cached_method
    def _known_items(self, value: Value) -> PatternIndex[Value]:
        index: PatternIndex[Value] = PatternIndex()
        for item in value.items:
            if item.has_known_part:
                index[item.changed(self._folded)].append(value)
        return index

    @cached_property
    def _project_names(self) -> Value:
        sites = [site for site in self._project.calls("project") if site.arguments]
        return any_of(self._rough.value(site, site.arguments[0]) for site in sites)

    @cached_property
    def _computed_parts(self) -> PatternIndex[Part]:
        """Texts such as `port_${OS}`. A reference alone only hands on what is spelled elsewhere."""
        by_pattern: PatternIndex[Part] = PatternIndex()
        for site, index in self._arguments_with_references:
            if not _MAY_COMPUTE_A_NAME.search(site.words[index]):
                continue
            for part in self._parts(site, index):
                pattern = Pattern.spelled(part.text).changed(self._folded)
                is_joined = len(pattern) > 1 or len(references(part.text)) > 1
                if part.text in _PROJECT_NAMES or (is_joined and _NAME.fullmatch(str(pattern))):
                    by_pattern[pattern].append(part)
        return by_pattern

    @cached_property
    def _arguments_with_references(self) -> list[tuple[Site, int]]:
        found = []
        for file in self._project.all_files:
            for site in file.sites:
                for index, argument in enumerate(site.arguments):
                    if "{" in argument.text and not isinstance(argument, Bracket):
                        found.append((site, index))
        return found

    def _in_callees(self, calls: list[Site], name: str) -> Iterator[Use]:
        """A trail can lose an item of a list that is spread over a wrapper's parameters."""
        for call in dict.fromkeys(calls):
            for definition in self._calls.definitions(call):
                for part in self._arriving_in(definition).get(name, ()):
                    yield _doubt(part.site, part.offset, _SPREAD)

    @cached_method
    def _arriving_in(self, definition: Site) -> dict[str, list[Part]]:
        """For each name, where some call makes the body, or what that calls, take it."""
        by_name = defaultdict(list)
        for unit in self._runs.graph.reachable(definition):
            for site in sites_in(unit) if isinstance(unit, Site) else ():
                for index, word in enumerate(site.words):
                    for naming in self._namings.of(site, index, word) if "{" in word else ():
                        for name in self._names_taken(site, naming):
                            by_name[name].append(Part(site, index, naming.start, naming.text))
        for parts in by_name.values():
            parts.sort(key=lambda part: (part.site.file.path, part.offset))
        return by_name

    def _names_taken(self, site: Site, naming: Naming) -> set[str]:
        names = set()
        for run in self._runs.of(site, naming.text) if "{" in naming.text else ():
            for item in _taken(run.value(site, naming.text), naming):
                names.add(self._folded(item.literal or ""))
        return names

    def _in_files(self, name: str, texts: Mapping[Path, str]) -> Iterator[Use]:
        """In templates, and in what `file(GENERATE)` reads."""
        templates = self._templates
        listfiles = {f.path for f in self._project.files_naming(name.lower())}
        # The search of the other files minds the letter case.
        for path, text in (templates.texts if self._symbol is Symbol.COMMAND else texts).items():
            if path in listfiles or name not in self._folded(text):
                continue
            if self._is_used_in(name, path, text):
                sites = templates.commands_naming(path) or self._project.sites_naming(path.name)
                for site in sites or templates.commands_that_may_mean(path):
                    yield _doubt(site, site.offset, path.name)

    def _is_used_in(self, name: str, path: Path, text: str) -> bool:
        if self._symbol is Symbol.TARGET and "$<TARGET_" in text:
            if any(each.text == name for each in names_in(text, is_list_of_targets=False)):
                return True
        return path in self._templates.texts and bool(self._namings.in_code(name, text))


def property_set_by(site: Site, index: int) -> str | None:
    """The property of a target or a directory of which the argument is a value."""
    words = site.words
    if site.name == "set_property" and words[0] != "GLOBAL" and "PROPERTY" in words[: index - 1]:
        return words[words.index("PROPERTY") + 1]
    if site.name == "set_target_properties" and "PROPERTIES" in words[: index - 1]:
        return words[index - 1]
    return None


def ends_the_way(site: Site, index: int) -> bool:
    """Where a name is not followed further."""
    name = property_set_by(site, index)
    return is_sentence(site, index) or bool(name and "{" not in name)


def _taker(step: Step, naming: Naming) -> Taker:
    assert step.reference
    argument, start = step.site.arguments[step.argument], step.reference.start
    text = argument.text[start : step.reference.end]
    return Taker(step.site, step.argument, argument.offset + start, text, naming.names)


def _taken(value: Value, naming: Naming) -> frozenset[Pattern]:
    """The items that a command takes for names. Of a command line, that is only the first."""
    return value.singles | value.firsts if naming.names is Names.PROGRAM else value.seen_items


def _doubt(site: Site, offset: int, via: str) -> Use:
    return Use(site, offset, Access.READ, (site,), via, is_certain=False)
