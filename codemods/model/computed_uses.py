"""Finds the uses of a name that is put together: `if(WITH_${kind})`, `${${prefix}_X}`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from codemods.caching import cached_method
from codemods.language.references import all_references, references
from codemods.language.roles import Access, Result
from codemods.language.variables import on_usual_platforms
from codemods.model.call_graph import sites_in
from codemods.model.calls import Call, Calls, Evaluate, ParsedArguments, parameters
from codemods.model.effects import ALWAYS_PARSED
from codemods.model.evaluation import Evaluator
from codemods.model.ingredients import IngredientIndex
from codemods.model.matches import is_match
from codemods.model.name_sources import NameSources, Spelling
from codemods.model.operations import STRING_OPERATIONS
from codemods.model.origins import Origins, inputs_of
from codemods.model.passed_names import PassedNames
from codemods.model.patterns import Hole, Pattern, PatternIndex
from codemods.model.read_in import ReadIn
from codemods.model.use import Use, passed_use, tells_empty_from_unset
from codemods.project.listfile import Site
from codemods.project.project import Project

_JOINED_REFERENCE = re.compile(r"\$(?<=[\w}]\$)\{|\}\w")
_NAME_WITH_HOLES = re.compile(r"[\w.+-]+")
_MAKE_TEXT = ("string", "list", "cmake_path", "get_filename_component")
# `${${name}}`, or `${name}` as a condition of its own.
_READS_BY_NAME = re.compile(
    r"\$\{\$\{(\w+)\}\}|(?:(?i:if)\s*\(|NOT|AND|OR|DEFINED)\s*\$\{(\w+)\}\s*(?=\)|AND|OR)"
)
_FOLDER_PARTS = frozenset({"DIRECTORY", "PATH", "ABSOLUTE", "REALPATH"})
_ANY_NAME = Pattern.of(Hole.ANY)
_VIA = "A computed name"

_FindUse = Callable[[], Use | None]


class ComputedUses:
    """A name is spelled, joined from parts, edited, or read from a file or a program.

    The first kind is not found here, and the others are followed from where they are made.
    """

    def __init__(
        self,
        project: Project,
        calls: Calls,
        evaluator: Evaluator,
        sources: NameSources,
        origins: Origins,
        passed: PassedNames,
        precisely: Evaluate,
    ) -> None:
        self._calls, self._passed = calls, passed
        self._evaluator, self._precisely = evaluator, precisely
        # Each stage is only entered for a name that fits the one before.
        self._spellings: PatternIndex[Spelling] = PatternIndex()
        self._candidates: PatternIndex[_FindUse] = PatternIndex()
        self._vague: PatternIndex[Spelling] = PatternIndex()
        self._uses: dict[Pattern, list[Use]] = defaultdict(list)
        self._of_platform: dict[Spelling, re.Pattern[str]] = {}
        self._edited: IngredientIndex[_FindUse] = IngredientIndex(origins)
        for spelling in sources.spellings:
            if "${CMAKE_" in spelling.text and not Pattern.spelled(spelling.text).has_known_part:
                if names := on_usual_platforms(spelling.text):
                    self._of_platform[spelling] = names
            if _JOINED_REFERENCE.search(spelling.text):
                pattern = Pattern.spelled(spelling.text)
                if _NAME_WITH_HOLES.fullmatch(pattern.filled("x")):
                    self._spellings[pattern].append(spelling)
        for call in filter(_edits_text, sources.commands):
            if not self._add_result(call):
                self._edited.add(partial(self._use_of_result, call), call.site, inputs_of(call))
        self._read_in = ReadIn(project, list(sources.commands), evaluator.value)
        self._of_unknown_text = list(filter(None, map(self._use_nearby, self._read_in.unknown)))
        for site in project.calls("cmake_parse_arguments"):
            self._add_parsed(site)

    @cached_method
    def of(self, name: str) -> list[Use]:
        """The reads of one computed name in one file or definition are given as one use."""
        for _, spellings in self._spellings.matching(name):
            while spellings:
                self._work_out(spellings.pop())
        found = []
        for pattern, candidates in sorted(self._candidates.matching(name), key=_pattern_text):
            if candidates:
                uses = [_computed(find(), pattern) for find in candidates]
                self._uses[pattern] = _in_groups([*self._uses[pattern], *filter(None, uses)])
                candidates.clear()
            found += self._uses[pattern]
        others = [find() for find in self._edited.making(name)]
        others += map(self._use_of_result, self._read_in.giving(name))
        chosen = [each for each, names in self._of_platform.items() if names.fullmatch(name)]
        for use in [*others, *map(self._use_of, chosen), *self._of_unknown_text]:
            if computed := _computed(use, _ANY_NAME):
                found.append(computed)
        return found

    def _work_out(self, spelling: Spelling) -> None:
        # What the project or its user may put into a variable is among the items, as a hole if
        # need be. A package is taken to leave the variable alone.
        names = self._evaluator.value(spelling.site, spelling.text).seen_items
        # The rough value of a parameter ends at a wrapper that hands it on.
        if any(n.has_known_part and not n.literal for n in names) and _of_parameters(spelling):
            names = self._precisely(spelling.site, spelling.text).seen_items
        self._add(names, partial(self._use_of, spelling))
        # A reference alone only hands on a name that is spelled or joined elsewhere.
        if not all(name.has_known_part for name in names):
            if references(spelling.text)[0][:2] != (0, len(spelling.text)):
                self._vague[Pattern.spelled(spelling.text)].append(spelling)

    def of_any_name(self, name: str, quickly: bool) -> Iterator[Use]:
        """The uses that `of` leaves out, such as `${${a}_${b}}` with both parts unknown."""
        self.of(name)
        spellings = [each for _, found in self._vague.matching(name) for each in found]
        if quickly:
            spellings = [each for each in spellings if each.access or each.site.name == "if"]
        # Those in a reference need not be followed, and one use is mostly enough.
        spellings.sort(key=lambda spelling: not spelling.access)
        return filter(None, map(self._use_of, dict.fromkeys(spellings)))

    def _add(self, names: Iterable[Pattern], find: _FindUse) -> None:
        for name in names:
            if name.has_known_part:
                self._candidates[name].append(find)

    @cached_method
    def _use_of(self, spelling: Spelling) -> Use | None:
        site, index, text, access, is_placeholder = spelling
        offset = site.arguments[index].offset
        if is_placeholder:
            return Use(site, offset, Access.READ, tuple(self._passed.places_filling(site)))
        if how := access or self._passed.access_at(site, index):
            if Access.PREFIX in how:
                return None
            tells = not access and tells_empty_from_unset([site])
            return Use(site, offset, how, (site,), tells_empty_from_unset=tells)
        passed = self._passed.of(site, index)
        if passed and passed.access:
            if passed.is_tested_as_word or text in site.words[index].split(";"):
                return passed_use(site, offset, passed, is_call=not self._calls.of(site))
        return None

    def _add_parsed(self, site: Site) -> None:
        if parsed := ParsedArguments.of(self._calls.of(site)):
            use = Use(site, site.offset, Access.WRITE, (site,))
            prefixes, *lists = (self._evaluator.value(site, each) for each in parsed[:4])
            keywords = [k for each in (ALWAYS_PARSED, *lists) for k in each.items if not k.is_given]
            for prefix in sorted(prefixes.words):
                self._add((Pattern.of(prefix, "_", *each) for each in keywords), lambda: use)

    def _add_result(self, call: Call) -> bool:
        """For a command that makes a text, in case that is taken for a name. False if unknown."""
        is_joined = call.site.name == "string" and call.site.words[0] in STRING_OPERATIONS
        results = self._evaluator.result(call.writes[0]).seen_items if is_joined else frozenset()
        self._add(results, partial(self._use_of_result, call))
        return bool(results) and all(result.known or not result for result in results)

    def _use_of_result(self, call: Call) -> Use | None:
        passed = self._passed.of_result(call.site)
        if not passed or not passed.access:
            return None
        return passed_use(call.site, call.site.offset, passed, is_call=False)

    def _use_nearby(self, call: Call) -> Use | None:
        """Text of which nothing is known counts as a name only in the code that reads it in."""
        site = call.site
        later = [other for other in sites_in(site.unit) if other.offset > site.offset]
        if not any(_READS_BY_NAME.search(other.command.text) for other in later):
            return None
        # An exit status, or a program's yes or no, is tested in the same way as a name.
        text = call.get("OUTPUT_VARIABLE") if site.name == "execute_process" else site.arguments[2]
        holding = {text.value} if text else set()
        items: set[str] = set()
        places = []
        for other in later:
            names = {reference.name for reference, _ in all_references(other.command.text)}
            for found in _READS_BY_NAME.finditer(other.command.text):
                if found[1] in holding or found[2] in items:
                    places.append(other)
            names.update(other.words)
            if not holding.isdisjoint(names) and (copy := self._calls.of(other)):
                for word, role in zip(other.words, copy.roles, strict=True):
                    if role.access & (Access.WRITE | Access.LOCAL):
                        holding.add(word)
                        if other.name == "foreach" or not items.isdisjoint(names):
                            items.add(word)
        return Use(site, site.offset, Access.READ, tuple(places)) if places else None


def _of_parameters(spelling: Spelling) -> bool:
    definition = spelling.site.definition
    given = parameters(definition) if definition else ()
    return all(reference.name in given for reference in references(spelling.text))


def _edits_text(call: Call) -> bool:
    if is_match(call.site):
        return True
    is_text = call.site.name in _MAKE_TEXT and call.result in (Result.TEXT, Result.OTHER)
    return is_text and bool(call.writes) and _FOLDER_PARTS.isdisjoint(call.site.words[2:3])


def _pattern_text(entry: tuple[Pattern, object]) -> str:
    return repr(entry[0])


def _computed(use: Use | None, name: Pattern) -> Use | None:
    if use and use.is_option and not name.literal:
        # A project does not declare by a pattern an option that it also names. It may read it.
        use = use._replace(access=use.access & Access.READ)
    if not use or not use.access:
        return None
    return use._replace(via=_VIA, is_certain=bool(name.literal), passed=None)


def _in_groups(uses: list[Use]) -> list[Use]:
    groups: dict[object, list[Use]] = defaultdict(list)
    for use in sorted(uses, key=lambda use: (use.site.file.path, use.offset)):
        is_plain_read = use.access is Access.READ and use.places[0] is use.site
        is_plain_read &= all(place.unit is use.site.unit for place in use.places)
        groups[(use.site.unit, use.tells_empty_from_unset) if is_plain_read else use].append(use)
    return [
        group[0]._replace(places=tuple(sorted({p for u in group for p in u.places}, key=_offset)))
        for group in groups.values()
    ]


def _offset(site: Site) -> int:
    return site.offset
