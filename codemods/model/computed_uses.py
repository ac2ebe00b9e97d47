"""Finds the uses of a name that is put together: `if(WITH_${kind})`, `${${prefix}_X}`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from codemods.cst.nodes import Bracket
from codemods.language.references import all_references
from codemods.language.roles import Access, Kind, Result
from codemods.model.calls import Call, Calls, Evaluate
from codemods.model.effects import Effects
from codemods.model.evaluation import Evaluator
from codemods.model.passed_names import PassedNames
from codemods.model.patterns import Hole, Pattern, PatternIndex
from codemods.model.use import Use, passed_use, tells_empty_from_unset
from codemods.project.listfile import Site
from codemods.project.project import Project

_JOINED_REFERENCE = re.compile(r"\$(?<=[\w}]\$)\{|\}\w")
_NAME_WITH_HOLES = re.compile(r"[\w.+-]+")
_WORD = re.compile(r"[A-Z0-9]+")
_PART_OF_NAME = re.compile(r"[\w\\]+")
_MAKE_TEXT = ("string", "list", "cmake_path", "get_filename_component")
_VIA = "A computed name"


class _Spelling(NamedTuple):
    """A text with references that may come to be a variable's name."""

    site: Site
    argument: int
    text: str
    access: Access | None
    """None if the text is handed on."""


class _Ingredients(NamedTuple):
    """The known text that goes into an operation which the model does not compute."""

    text: str
    words: frozenset[str]
    joined_to_unknown: frozenset[str]
    """The words that the command spells, if it also takes unknown text."""

    def may_make(self, short_words: set[str], long_words: set[str]) -> bool:
        is_within = short_words <= self.words and all(map(self.text.__contains__, long_words))
        return is_within or not self.joined_to_unknown.isdisjoint(long_words)


class ComputedUses:
    """A name of which no two letters are known is taken to be none that is asked for."""

    def __init__(
        self,
        project: Project,
        calls: Calls,
        effects: Effects,
        evaluator: Evaluator,
        passed: PassedNames,
    ) -> None:
        self._calls, self._effects, self._passed = calls, effects, passed
        self._evaluator = evaluator
        self._evaluate: Evaluate = evaluator.value
        # Each stage is only entered for a name that fits the one before.
        self._spellings: PatternIndex[_Spelling] = PatternIndex()
        self._candidates: PatternIndex[Callable[[], Use | None]] = PatternIndex()
        self._uses: dict[Pattern, list[Use]] = defaultdict(list)
        self._made: list[tuple[_Ingredients, Callable[[], Use | None]]] = []
        for file in project.all_files:
            for site in file.sites:
                self._collect(site)

    def of(self, name: str) -> list[Use]:
        """The reads of one computed name in one file or definition are given as one use."""
        for _, spellings in self._spellings.matching(name):
            while spellings:
                self._work_out(spellings.pop())
        found = []
        for pattern, candidates in self._candidates.matching(name):
            if candidates:
                uses = (_computed(find(), pattern) for find in candidates)
                self._uses[pattern] = _in_groups([*self._uses[pattern], *filter(None, uses)])
                candidates.clear()
            found += self._uses[pattern]
        words = set(_WORD.findall(name.upper()))
        short = {word for word in words if len(word) < 3}
        long = words - short
        made = (find() for ingredients, find in self._made if ingredients.may_make(short, long))
        return [*found, *filter(None, (_computed(use, Pattern.of(Hole.ANY)) for use in made))]

    def _collect(self, site: Site) -> None:
        if site.name == "cmake_parse_arguments":
            self._add_parsed(site)
        elif site.name in _MAKE_TEXT and (call := self._calls.of(site)):
            if call.writes and call.result in (Result.TEXT, Result.OTHER):
                self._add_result(call)
        if site.name in ("else", "endif", "endwhile"):
            return
        if not _JOINED_REFERENCE.search(site.command.text):
            return
        for index, argument in enumerate(site.arguments):
            if isinstance(argument, Bracket) or not _JOINED_REFERENCE.search(argument.text):
                continue
            for reference, _ in all_references(argument.text):
                if _JOINED_REFERENCE.search(reference.name) and reference.namespace != "ENV":
                    access = Access.CACHE if reference.namespace else Access.READ
                    self._add_spelling(_Spelling(site, index, reference.name, access))
            for word in re.split(r"[;\s]+", argument.value):
                if _JOINED_REFERENCE.search(word):
                    self._add_spelling(_Spelling(site, index, word, None))

    def _add_spelling(self, spelling: _Spelling) -> None:
        pattern = Pattern.spelled(spelling.text)
        if _NAME_WITH_HOLES.fullmatch(pattern.filled("x")):
            self._spellings[pattern].append(spelling)

    def _work_out(self, spelling: _Spelling) -> None:
        self._add(
            self._evaluate(spelling.site, spelling.text).items, partial(self._use_of, spelling)
        )

    def _add(self, names: Iterable[Pattern], find: Callable[[], Use | None]) -> None:
        for name in names:
            if name.has_known_part:
                self._candidates[name].append(find)

    def _use_of(self, spelling: _Spelling) -> Use | None:
        site, index, text, access = spelling
        offset = site.arguments[index].offset
        if how := access or self._passed.access_at(site, index):
            minds = not access and tells_empty_from_unset([site])
            return (
                None
                if Access.PREFIX in how
                else Use(site, offset, how, (site,), tells_empty_from_unset=minds)
            )
        passed = self._passed.of(site, index)
        if passed and passed.access:
            if passed.is_tested_as_word or text in site.words[index].split(";"):
                return passed_use(site, offset, passed, is_call=not self._calls.of(site))
        return None

    def _add_parsed(self, site: Site) -> None:
        use = Use(site, site.offset, Access.WRITE, (site,))
        self._add(map(Pattern.of, self._effects.of(site).named), lambda: use)

    def _add_result(self, call: Call) -> None:
        """For a command that makes a text, in case that is later taken for a name."""
        site = call.site

        @cache
        def find() -> Use | None:
            passed = self._passed.of_result(site)
            return (
                passed_use(site, site.offset, passed, is_call=False)
                if passed and passed.access
                else None
            )

        results = self._evaluator.result(call.writes[0]).items
        self._add(results, find)
        if not any(result.known for result in results):
            self._made.append((self._ingredients(call), find))

    def _ingredients(self, call: Call) -> _Ingredients:
        spelled = [
            f"${{{argument.value}}}"
            if Access.READ in role.access
            else re.sub(r"@(\w+)@", r"${\1}", argument.value)
            for argument, role in zip(call.site.arguments, call.roles, strict=True)
            if Access.READ in role.access or not (role.access or role.is_keyword)
            if role.kind is not Kind.PATTERN
        ]
        inputs = [item for text in spelled for item in self._evaluate(call.site, text).items]
        text = " ".join(item.filled(" ") for item in inputs).upper()
        parts = (Pattern.spelled(text).filled("_") for text in spelled)
        own = " ".join(filter(_PART_OF_NAME.fullmatch, parts)).upper()
        is_all_known = all(item.literal for item in inputs)
        joined = frozenset(() if is_all_known else re.findall("[A-Z0-9]{3,}", own))
        return _Ingredients(text, frozenset(_WORD.findall(text)), joined)


def _computed(use: Use | None, name: Pattern) -> Use | None:
    # A project does not declare by a pattern what it also declares by name.
    if not use or (use.declares and not name.literal):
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
