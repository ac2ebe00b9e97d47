"""Finds the uses of a name that is put together: `if(WITH_${kind})`, `${${prefix}_X}`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codemods.cst.nodes import Bracket
from codemods.language.references import all_references
from codemods.language.roles import Access, Result
from codemods.model.calls import Call, Calls, Evaluate, ParsedArguments
from codemods.model.effects import Effects
from codemods.model.evaluation import Evaluator
from codemods.model.passed_names import PassedNames
from codemods.model.patterns import Pattern, PatternIndex
from codemods.model.use import Use, minds_undefined, passed_use
from codemods.project.listfile import Site
from codemods.project.project import Project

_JOINED_REFERENCE = re.compile(r"\$(?<=[\w}]\$)\{|\}\w")
_NAME_WITH_HOLES = re.compile(r"[\w.+-]+")
_WORD = re.compile(r"[A-Z0-9]+")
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

    words: frozenset[str]
    is_all: bool

    def may_make(self, name: str) -> bool:
        own = _WORD.findall(name.upper())
        if self.is_all:
            return all(any(word in given for given in self.words) for word in own)
        return any(len(word) > 2 and word in self.words for word in own)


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
        self._spellings: PatternIndex[_Spelling] = PatternIndex()
        self._uses: PatternIndex[Use] = PatternIndex()
        self._grouped: dict[Pattern, tuple[int, list[Use]]] = {}
        self._made: list[tuple[_Ingredients, Use]] = []
        for file in project.all_files:
            if "${" in file.text or "parse_arguments" in file.lowered:
                for site in file.sites:
                    self._collect(site)

    def of(self, name: str) -> list[Use]:
        """The reads of one computed name in one file or definition are given as one use."""
        for _, spellings in self._spellings.matching(name):
            while spellings:
                self._work_out(spellings.pop())
        found = [use for p, uses in self._uses.matching(name) for use in self._in_groups(p, uses)]
        return found + [use for ingredients, use in self._made if ingredients.may_make(name)]

    def _in_groups(self, pattern: Pattern, uses: list[Use]) -> list[Use]:
        if self._grouped.get(pattern, (0,))[0] != len(uses):
            groups: dict[object, list[Use]] = defaultdict(list)
            for use in sorted(uses, key=lambda use: (use.site.file.path, use.offset)):
                is_plain_read = use.access is Access.READ and use.places == (use.site,)
                groups[(use.site.unit, use.minds_undefined) if is_plain_read else use].append(use)
            merged = [
                group[0]._replace(places=tuple(dict.fromkeys(p for u in group for p in u.places)))
                for group in groups.values()
            ]
            self._grouped[pattern] = len(uses), merged
        return self._grouped[pattern][1]

    def _collect(self, site: Site) -> None:
        if site.name in ("string", "list", "cmake_parse_arguments"):
            if (call := self._calls.of(site)) and call.result is Result.TEXT:
                self._add_result(call)
            elif ParsedArguments.of(call):
                self._add_parsed(site)
        if site.name in ("else", "endif", "endwhile"):
            return
        if not _JOINED_REFERENCE.search(site.command.text):
            return
        for index, argument in enumerate(site.arguments):
            if isinstance(argument, Bracket) or not _JOINED_REFERENCE.search(argument.text):
                continue
            for reference, _ in all_references(argument.text):
                if reference.inner and reference.namespace != "ENV":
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
        site, index, text, access = spelling
        offset = site.arguments[index].offset
        if not access and self._calls.role(site, index).access is Access.LOCAL:
            return
        if how := access or self._passed.access_at(site, index):
            minds = not access and minds_undefined([site])
            if Access.PREFIX not in how:
                use = Use(site, offset, how, (site,), minds_undefined=minds)
                self._add(self._evaluate(site, text).items, use)
        elif (passed := self._passed.of(site, index)) and passed.access:
            is_item = text in site.words[index].split(";")
            if passed.is_tested_as_word or is_item:
                use = passed_use(site, offset, passed, is_call=not self._calls.of(site))
                self._add(self._evaluate(site, text).items, use)

    def _add(self, names: Iterable[Pattern], use: Use) -> None:
        for name in names:
            # A project does not declare by a pattern what it also declares by name.
            if name.is_telling and (name.literal or not use.declares):
                self._uses[name].append(_computed(use, is_certain=bool(name.literal)))

    def _add_parsed(self, site: Site) -> None:
        use = Use(site, site.offset, Access.WRITE, (site,))
        self._add(map(Pattern.of, self._effects.of(site).named), use)

    def _add_result(self, call: Call) -> None:
        """For a command that makes a text, if that is later taken for a name."""
        site = call.site
        passed = self._passed.of_result(site)
        if not passed or not passed.access:
            return
        use = passed_use(site, site.offset, passed, is_call=False)
        results = self._evaluator.result(next(call.writes())).items
        self._add(results, use)
        if not all(result.is_telling for result in results) and not use.declares:
            self._made.append((self._ingredients(call), _computed(use, is_certain=False)))

    def _ingredients(self, call: Call) -> _Ingredients:
        inputs = [pattern for value in self._inputs(call) for pattern in value]
        words = {w for pattern in inputs for w in _WORD.findall(pattern.filled(" ").upper())}
        is_all = all(pattern.literal is not None for pattern in inputs)
        return _Ingredients(frozenset(words), is_all)

    def _inputs(self, call: Call) -> Iterator[Iterable[Pattern]]:
        for argument, role in zip(call.site.arguments, call.roles, strict=True):
            if Access.READ in role.access:
                yield self._evaluate(call.site, f"${{{argument.value}}}").items
            elif not (role.access or role.is_keyword):
                yield self._evaluate(call.site, argument).items


def _computed(use: Use, *, is_certain: bool) -> Use:
    return use._replace(via=_VIA, is_certain=is_certain, passed=None)
