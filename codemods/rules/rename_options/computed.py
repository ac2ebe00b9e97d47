"""Finds the uses of names that are put together at configure time: `${WITH_${kind}}`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from codemods.cst.nodes import Bracket
from codemods.language.references import all_references, references, with_references_as
from codemods.language.variables import BUILT_IN_COMMANDS, HOLDS_A_CONDITION, Access
from codemods.project.project import Project
from codemods.project.scoping import Scoping
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator, fits, is_literal, items, known_parts
from codemods.rules.rename_options.passing import Passages, is_quoted_operand, reads_quoted_names
from codemods.rules.rename_options.uses import Use

_NAME_WITH_HOLES = re.compile(rf"[\w.+{ANY}-]+")
_JOINED_REFERENCE = re.compile(r"\$(?<=[\w}]\$)\{|\}\w")
_MAKES_A_NAME = re.compile(r"\(\s*(TOUPPER|TOLOWER|CONCAT|REPLACE)")
_HANDS_ON = ("set", "list", "foreach", "string")
_KEPT = "A computed name"


class ComputedUses:
    """A name of which no two letters are known is taken to be none of the options."""

    def __init__(self, project: Project, names: Collection[str]) -> None:
        self.project = project
        self.scoping, self.values = project.analysis(Scoping), project.analysis(Evaluator)
        self.passages = project.analysis(Passages)
        self._names = set(names)
        self._lines = "\n".join(names)
        self._matches: dict[str, list[str]] = {}
        self.found: dict[str, list[Use]] = defaultdict(list)
        for file in project.all_files:
            if "${" in file.text or "cmake_parse_arguments" in file.lowered:
                for site in file.sites:
                    self._check(site)

    def _matching(self, pattern: str) -> list[str]:
        if pattern not in self._matches:
            longest = max(known_parts(pattern), key=len)
            names = self._names & {pattern}
            if not is_literal(pattern) and longest in self._lines:
                names = {name for name in self._names if longest in name}
            self._matches[pattern] = sorted(name for name in names if fits(pattern, name))
        return self._matches[pattern]

    def _could_match(self, text: str) -> bool:
        pattern = with_references_as(text, ANY)
        return bool(
            pattern != ANY and _NAME_WITH_HOLES.fullmatch(pattern) and self._matching(pattern)
        )

    def _check(self, site: Site) -> None:
        if site.name == "cmake_parse_arguments":
            self._parsed_arguments(site)
        elif site.name == "string" and _MAKES_A_NAME.search(site.command.text):
            self._string_result(site)
        if not _JOINED_REFERENCE.search(site.command.text):
            return
        for index, argument in enumerate(site.arguments):
            text = argument.text
            if "${" not in text or isinstance(argument, Bracket):
                continue
            if text.count("{") > 1:
                for reference, _ in all_references(text):
                    if reference.inner and reference.namespace != "ENV":
                        if self._could_match(reference.name):
                            access = Access.CACHE if reference.namespace else Access.READ
                            self._add(site, index, reference.name, access, (site,))
            if self._may_name_a_variable(site, index):
                for word in _words(argument.value):
                    if self._could_match(word):
                        self._as_argument(site, index, word)

    def _may_name_a_variable(self, site: Site, index: int) -> bool:
        if site.name in _HANDS_ON or site.name not in BUILT_IN_COMMANDS:
            return True
        return index in self.scoping.named(site)

    def _as_argument(self, site: Site, index: int, word: str) -> None:
        access = self.scoping.named(site).get(index)
        if is_quoted_operand(site, index) and not reads_quoted_names(self.project, site):
            return
        if HOLDS_A_CONDITION.get(site.name) == index:
            access = Access.READ
        if access and access is not Access.LOCAL:
            self._add(site, index, word, access, (site,))
        elif not access and self._candidates(site, word):
            self._handed_on(site, index, self._candidates(site, word))

    def _handed_on(self, site: Site, index: int, names: dict[str, bool]) -> None:
        if (passage := self.passages.of(site, index)) and passage.access:
            in_call = passage.stays_in_call and site.name not in _HANDS_ON
            places = (site,) if in_call else passage.places
            self._record(site, index, names, passage.access, places, passage.places)

    def _string_result(self, site: Site) -> None:
        words = site.words
        if words[:1] in (["TOUPPER"], ["TOLOWER"]) and len(words) == 3:
            change = str.upper if words[0] == "TOUPPER" else str.lower
            values = {change(value) for value in self.values.argument(site, site.arguments[1])}
            self._handed_on_if_any(site, 1, values)
        elif words[:1] == ["CONCAT"] and len(words) > 3 and self._could_match("".join(words[2:])):
            self._handed_on_if_any(site, 2, set(self.values.text(site, "".join(words[2:]))))
        elif words[:1] == ["REPLACE"] and len(words) == 5 and "$" not in words[1] + words[2]:
            if words[1] and re.search(r"\w\w", words[2]) and words[2] in self._lines:
                given = self.values.argument(site, site.arguments[4])
                made = {value.replace(words[1], words[2]) for value in given}
                self._handed_on_if_any(
                    site, 4, made if all(map(is_literal, made)) else {ANY + words[2] + ANY}
                )

    def _handed_on_if_any(self, site: Site, index: int, values: set[str]) -> None:
        if names := self._among(values):
            self._handed_on(site, index, names)

    def _parsed_arguments(self, site: Site) -> None:
        start = 2 * (site.words[:1] == ["PARSE_ARGV"])
        if len(site.words) >= start + 4 and self._could_match(f"{site.words[start]}_${{x}}"):
            prefixes, *groups = (
                items(self.values.argument(site, argument))
                for argument in site.arguments[start : start + 4]
            )
            made = {f"{prefix}_{word}" for prefix in prefixes for words in groups for word in words}
            names = dict.fromkeys(self._names & made, True)
            self._record(site, start, names, Access.WRITE, (site,))

    def _candidates(self, site: Site, text: str) -> dict[str, bool]:
        return self._among(self.values.text(site, text))

    def _among(self, values: Collection[str]) -> dict[str, bool]:
        """The names that these values may be, and whether that is certain."""
        names: dict[str, bool] = {}
        for pattern in items(values):
            if re.search(r"[A-Za-z0-9]{2}", pattern):
                for name in self._matching(pattern):
                    names[name] = names.get(name) or is_literal(pattern)
        return names

    def _add(self, site: Site, index: int, text: str, access: Access, places: tuple[Site]) -> None:
        self._record(site, index, self._candidates(site, text), access, places)

    def _record(
        self,
        site: Site,
        index: int,
        names: dict[str, bool],
        access: Access,
        places: tuple[Site, ...],
        in_bodies: tuple[Site, ...] = (),
    ) -> None:
        if site.name in ("else", "endif", "endwhile"):
            return
        for name, is_certain in names.items():
            # A project does not declare by a pattern what it also declares by name.
            if is_certain or Access.DECLARE not in access:
                offset = site.arguments[index].offset
                use = Use(site, offset, access, places, _KEPT, not is_certain, in_bodies=in_bodies)
                self.found[name].append(use)


def _words(text: str) -> Iterator[str]:
    """The list items and words of `text` that hold a reference."""
    if not re.search(r"[;\s]", text):
        yield text
        return
    yield from (word for word in re.split(r"[;\s]+", text) if references(word))
